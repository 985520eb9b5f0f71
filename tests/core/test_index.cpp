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
  for (uint64_t id = 1; id <= 520; ++id) add(index, id);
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

  FILE* file = std::fopen(path.c_str(), "r+b");
  std::fseek(file, -500, SEEK_END);  // in the last template, which no search has rebuilt
  std::fputs("damage", file);
  std::fclose(file);
  thenar_candidate candidate;
  size_t found = 0;
  EXPECT(thenar_index_search(loaded, print.get(), 1, 1, 2, &candidate, &found) == THENAR_STALE_INDEX);
  EXPECT(thenar_index_verify(loaded, 1) == THENAR_STALE_INDEX);
  thenar_index_free(loaded);
  std::filesystem::resize_file(path, 900000);
  EXPECT(thenar_index_load(nullptr, path.c_str(), &loaded) == THENAR_STALE_INDEX);
  std::remove(path.c_str());
  thenar_index_free(index);
}

void the_first_stage_is_the_same_on_every_kernel_and_processor() {
  constexpr uint32_t kPinned = 0x2FB2B320;
  thenar_index* index = nullptr;
  OK(thenar_index_create(nullptr, &index));
  for (uint64_t id = 1; id <= 6; ++id) add(index, id, 1100, id % 2);
  for (size_t k = 0; const char* kernel = thenar_private_kernel(k); ++k) {
    OK(thenar_private_use_kernel(kernel));
    std::vector<float> supports;
    const auto take = [](void* into, const thenar_screened* found, size_t count) {
      for (size_t i = 0; i < count; ++i) static_cast<std::vector<float>*>(into)->push_back(found[i].support);
    };
    for (const Print& probe :
         {impression(1, 2, 1100, true), impression(2, 2, 1100), impression(3, 2, 90), impression(4, 2, 25)}) {
      const thenar_query query{probe.get(), 6, 2, nullptr, {}, &supports, nullptr, take};
      OK(thenar_private_index_search(index, &query));
    }
    const uint32_t digest = crc32(supports.data(), 4 * supports.size());
    std::printf("%s: digest of %zu supports 0x%08X\n", kernel, supports.size(), digest);
    EXPECT(digest == kPinned && supports[0] > 2 * supports[1] && supports[6] > 2 * supports[7]);
  }
  OK(thenar_private_use_kernel(thenar_private_kernel(0)));
  thenar_index_free(index);
}

void an_index_changes_beside_running_searches() {
  thenar_index* index = nullptr;
  OK(thenar_index_create(nullptr, &index));
  add(index, 1);
  std::thread writer([&] {
    for (uint64_t id = 2; id < 80; ++id) {
      add(index, id);
      if (id % 2) OK(thenar_index_remove(index, id - 1));
    }
  });
  for (int i = 0; i < 20; ++i) EXPECT(best_for(index, 1, i % 2).id == 1);
  writer.join();
  EXPECT(thenar_index_size(index) == 40);
  thenar_index_free(index);
}

void a_directory_names_a_mate_first() {
  const int sizes[] = {0, 1, 150, 300, 900, 3000};
  std::vector<uint64_t> ids(24);
  std::iota(ids.begin(), ids.end(), 0);
  const auto print_of = [&](unsigned id, unsigned number) {
    return impression(id, number, sizes[id % 6], id % 12 < 6);
  };
  thenar_directory* directory = nullptr;
  OK(thenar_private_directory_create({ids.data(), ids.size()}, &directory));
  for (int round = 0; round < 2; ++round) {
    if (round) OK(thenar_private_directory_make_room(directory));
    for (const uint64_t& id : ids) {
      const Print print = print_of(id, 0);
      const thenar_template* raw = print.get();
      OK(thenar_private_directory_enter(directory, &id, &raw, 1, 1));
    }
  }
  for (uint64_t id : ids) {
    uint64_t best = 0;
    size_t count = 1;
    OK(thenar_private_directory_look_up(directory, print_of(id, 1).get(), {}, 1, &best, &count));
    EXPECT(sizes[id % 6] < 2 ? count == 0 : count == 1 && best == id);
  }
  thenar_private_directory_free(directory);
}

}  // namespace

Tests index_tests() {
  return {an_index_finds_saves_loads_and_notices_damage, the_first_stage_is_the_same_on_every_kernel_and_processor,
          an_index_changes_beside_running_searches, a_directory_names_a_mate_first};
}
