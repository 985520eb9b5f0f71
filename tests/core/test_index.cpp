// Searching through the C interface.
#include "prints.h"

namespace {

void add(thenar_index* index, uint64_t id, int count = 240, bool posed = true) {
  const Print print = impression(static_cast<unsigned>(id), 1, count, posed);
  const thenar_template* raw = print.get();
  OK(thenar_index_add(index, &id, &raw, 1, 1));
}

thenar_candidate best_for(const thenar_index* index, unsigned palm, int exhaustive = 0) {
  thenar_candidate best{};
  size_t found = 0;
  OK(thenar_index_search(index, impression(palm, 2, 240, true).get(), 1, exhaustive, 2, &best, &found));
  return best;
}

void an_index_finds_saves_loads_and_notices_damage() {
  thenar_index* index = nullptr;
  thenar_index* loaded = nullptr;
  OK(thenar_index_create(nullptr, &index));
  // Most are small, since codes take long to compute under emulation.
  for (uint64_t id = 1; id <= 520; ++id) add(index, id, id == 7 || id >= 515 ? 240 : 14);
  const thenar_candidate best = best_for(index, 7);
  EXPECT(best.id == 7 && best.match &&
         best.score == compare(impression(7, 1, 240, true), impression(7, 2, 240, true)).score);
  EXPECT(!best_for(index, 9999).match);

  const Print print = impression(1, 1, 20);
  const thenar_template* twice[] = {print.get(), print.get()};
  const uint64_t ids[] = {600, 7};
  EXPECT(thenar_index_add(index, ids, twice, 2, 1) == THENAR_INVALID && thenar_index_size(index) == 520);

  const std::string path = "index-" + std::to_string(std::random_device{}());
  EXPECT(thenar_index_load(nullptr, path.c_str(), &loaded) == THENAR_FILE_ERROR);
  OK(thenar_index_save(index, path.c_str()));
  OK(thenar_index_load(nullptr, path.c_str(), &loaded));
  EXPECT(best_for(loaded, 7).score == best.score && best_for(loaded, 515).id == 515);
  std::vector<uint64_t> held(520);
  EXPECT(thenar_index_ids(loaded, nullptr, 0) == 520 && thenar_index_ids(loaded, held.data(), held.size()) == 520);
  EXPECT(std::count(held.begin(), held.end(), 515) == 1);
  OK(thenar_index_verify(loaded, 0));
  OK(thenar_index_remove(loaded, 7));
  EXPECT(!best_for(loaded, 7).match && thenar_index_remove(loaded, 7) == THENAR_INVALID);

  thenar_index_free(loaded);  // with the templates that its searches have kept
  OK(thenar_index_load(nullptr, path.c_str(), &loaded));
  FILE* file = std::fopen(path.c_str(), "r+b");
  std::fseek(file, -500, SEEK_END);  // in the last template
  std::fputs("damage", file);
  std::fclose(file);
  thenar_candidate candidate;
  size_t found = 0;
  EXPECT(thenar_index_search(loaded, print.get(), 1, 1, 2, &candidate, &found) == THENAR_STALE_INDEX);
  EXPECT(thenar_index_verify(loaded, 1) == THENAR_STALE_INDEX);
  thenar_index_free(loaded);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1000);
  EXPECT(thenar_index_load(nullptr, path.c_str(), &loaded) == THENAR_STALE_INDEX);
  std::remove(path.c_str());
  thenar_index_free(index);
}

void the_first_stage_is_the_same_on_every_kernel_and_processor() {
  constexpr uint32_t kPinned = 0xBEC70F10;
  thenar_index* index = nullptr;
  OK(thenar_index_create(nullptr, &index));
  for (uint64_t id = 1; id <= 6; ++id) add(index, id, 1100, id % 2);
  for (size_t k = 0; const char* kernel = thenar_kernel_at(k); ++k) {
    OK(thenar_use_kernel(kernel));
    std::vector<float> supports;
    thenar_search_options options{};
    options.shortlist = 6;
    options.threads = 2;
    for (const Print& probe :
         {impression(1, 2, 1100, true), impression(2, 2, 1100), impression(3, 2, 90), impression(4, 2, 25)}) {
      thenar_ranking* ranking = nullptr;
      OK(thenar_search(index, probe.get(), &options, &ranking));
      for (size_t i = 0; i < ranking->count; ++i) supports.push_back(ranking->compared[i].screen_score);
      thenar_ranking_free(ranking);
    }
    const uint32_t digest = crc32(supports.data(), 4 * supports.size());
    std::printf("%s: digest of %zu supports 0x%08X\n", kernel, supports.size(), digest);
    EXPECT(digest == kPinned && supports[0] > 2 * supports[1] && supports[6] > 2 * supports[7]);
  }
  OK(thenar_use_kernel(thenar_kernel_at(0)));
  thenar_index_free(index);
}

void an_index_changes_beside_running_searches() {
  thenar_index* index = nullptr;
  OK(thenar_index_create(nullptr, &index));
  add(index, 1);
  std::thread writer([&] {
    for (uint64_t id = 2; id < 80; ++id) {
      add(index, id, 30);
      if (id % 2) OK(thenar_index_remove(index, id - 1));
    }
  });
  for (int i = 0; i < 20; ++i) EXPECT(best_for(index, 1, i % 2).id == 1);
  writer.join();
  EXPECT(thenar_index_size(index) == 40);
  thenar_index_free(index);
}

void the_inverted_index_names_a_mate_first() {
  constexpr uint64_t kPalms = 12;
  const int sizes[] = {0, 1, 150, 300, 900, 1900};
  thenar_index* index = nullptr;
  OK(thenar_index_create(nullptr, &index));
  std::vector<uint64_t> ids(2 * kPalms);
  std::iota(ids.begin(), ids.end(), 0);
  for (const uint64_t& id : ids) {
    const Print print = impression(id % kPalms, id / kPalms, sizes[id % 6], id % 12 < 6);
    const thenar_template* raw = print.get();
    OK(thenar_index_add(index, &id, &raw, 1, 1));
  }
  std::vector<uint64_t> mates(ids.size(), UINT64_MAX);
  const auto found = [](void* into, uint64_t a, uint64_t b, float) { static_cast<uint64_t*>(into)[a] = b; };
  const thenar_duplicate_options options{ids.data(), ids.data(), ids.size(), 60, 1, 2, {nullptr, mates.data()},
                                         found,      nullptr};
  OK(thenar_find_duplicates(index, &options));
  for (uint64_t id : ids) EXPECT(mates[id] == (sizes[id % 6] < 2 ? UINT64_MAX : (id + kPalms) % ids.size()));
  thenar_index_free(index);
}

using Ranking = std::unique_ptr<thenar_ranking, void (*)(thenar_ranking*)>;

Ranking search(const thenar_index* index, unsigned palm, const thenar_search_options& options) {
  thenar_ranking* ranking = nullptr;
  OK(thenar_search(index, impression(palm, 2, 240, true).get(), &options, &ranking));
  return {ranking, thenar_ranking_free};
}

void a_search_filters_decides_and_places() {
  thenar_index* index = nullptr;
  OK(thenar_index_create(nullptr, &index));
  for (uint64_t id = 1; id <= 5; ++id) add(index, id);
  const uint64_t ids[] = {2, 3, 1};
  const thenar_ids two{ids, 2};
  thenar_search_options options{};
  options.only = &two;
  const Ranking mated = search(index, 3, options);
  const thenar_compared& best = mated->compared[0];
  EXPECT(mated->searched == 2 && mated->decision == THENAR_MATCH && best.id == 3 && best.placement.pairs > 50);
  EXPECT(mated->compared[1].decision == THENAR_NO_MATCH && mated->compared[1].placement.pairs == 0);
  options.threshold = best.score + 1;
  EXPECT(search(index, 3, options)->decision == THENAR_REVIEW);
  options.threshold = 0;
  options.except = {ids + 1, 1};
  EXPECT(search(index, 3, options)->decision == THENAR_NO_MATCH);
  options.except = two;
  EXPECT(search(index, 3, options)->decision == THENAR_INCONCLUSIVE);
  options.except = {ids, 3};  // not sorted
  thenar_ranking* none = nullptr;
  EXPECT(thenar_search(index, impression(3, 2, 20).get(), &options, &none) == THENAR_INVALID && !none);
  thenar_index_free(index);
}

void an_index_follows_segments_and_fetches_templates() {
  const std::string path = "segments-" + std::to_string(std::random_device{}());
  const uint64_t ids[] = {0, 1, 2};
  std::string stored[3];
  for (const uint64_t& id : ids) {
    const Print print = impression(static_cast<unsigned>(id), 1, 240, true);
    const thenar_template* raw = print.get();
    size_t size = 0;
    OK(thenar_template_save(raw, nullptr, 0, &size));
    stored[id].resize(size);
    OK(thenar_template_save(raw, stored[id].data(), size, &size));
    for (int copy = 0; copy < 2; ++copy) OK(thenar_segments_add(path.c_str(), &id, &raw, 1, 1));
  }
  thenar_search_options options{};
  options.store.context = stored;
  options.store.fetch = [](void* store, const uint64_t* wanted, size_t count, thenar_bytes* templates) {
    for (size_t i = 0; i < count; ++i) {
      const std::string& bytes = static_cast<std::string*>(store)[wanted[i]];
      templates[i] = {bytes.data(), bytes.size()};
    }
    return 1;
  };
  thenar_index* index = nullptr;
  OK(thenar_index_create(nullptr, &index));
  size_t lacking = 1;
  OK(thenar_index_follow(index, path.c_str(), {ids + 1, 1}, 0, &lacking));
  EXPECT(!lacking && search(index, 2, options)->decision == THENAR_NO_MATCH);
  for (const uint64_t id : {2, 0}) {  // a later one, and an earlier one
    OK(thenar_index_follow(index, path.c_str(), {&id, 1}, 1, &lacking));
    EXPECT(!lacking && search(index, static_cast<unsigned>(id), options)->decision == THENAR_MATCH);
  }
  uint8_t held[2];
  OK(thenar_segments_keep(path.c_str(), {ids, 2}, 1, held));
  OK(thenar_index_follow(index, path.c_str(), {ids, 3}, 0, &lacking));
  EXPECT(held[0] && held[1] && lacking == 1 && search(index, 2, options)->decision == THENAR_NO_MATCH);
  thenar_index_free(index);
  std::remove(path.c_str());
}

}  // namespace

Tests index_tests() {
  return {an_index_finds_saves_loads_and_notices_damage, the_first_stage_is_the_same_on_every_kernel_and_processor,
          an_index_changes_beside_running_searches,      the_inverted_index_names_a_mate_first,
          a_search_filters_decides_and_places,           an_index_follows_segments_and_fetches_templates};
}
