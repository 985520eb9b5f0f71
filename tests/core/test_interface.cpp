// The core through its C interface, with no Python: for the sanitizers and for other processors.
#include "prints.h"

namespace {

void scores_are_the_same_on_every_kernel_and_processor() {
  constexpr uint32_t kPinned = 0x5A47D2CB;
  thenar_matcher* paper = nullptr;
  OK(thenar_matcher_create("paper", nullptr, 0, nullptr, &paper));
  for (size_t k = 0; const char* kernel = thenar_kernel_at(k); ++k) {
    OK(thenar_use_kernel(kernel));
    std::vector<float> values;
    for (int count : {12, 45, 300, 1000})
      for (unsigned other : {1, 2})
        for (bool posed : {false, true}) {
          const Print a = impression(1, 1, count, posed);
          const Print b = impression(other, 2, count, posed);
          for (const thenar_result& result : {compare(a, b), compare(b, a, paper, 2)}) {
            values.insert(values.end(), {result.score, result.similarity});
            if (count >= 300) EXPECT((result.score >= THENAR_DEFAULT_THRESHOLD) == (other == 1));
          }
        }
    const uint32_t digest = crc32(values.data(), 4 * values.size());
    std::printf("%s: digest of %zu values 0x%08X\n", kernel, values.size(), digest);
    EXPECT(digest == kPinned);
  }
  OK(thenar_use_kernel(thenar_kernel_at(0)));
  thenar_matcher_free(paper);
}

// The same minutiae with ridges that wobble as their palm's do, and perhaps as a mark.
Print with_ridges(const Print& print, unsigned palm, bool mark) {
  std::vector<thenar_minutia> minutiae(thenar_template_minutiae(print.get(), nullptr, 0));
  thenar_template_minutiae(print.get(), minutiae.data(), minutiae.size());
  thenar_source source{};
  source.ppi = 500;
  source.extractor = "thenar";
  source.revision = 2;
  source.mark = mark;
  thenar_template* lean = nullptr;
  OK(thenar_template_assemble(minutiae.data(), minutiae.size(), nullptr, nullptr, &source, &lean));

  const int cells = 50 * static_cast<int>(std::sqrt(minutiae.size())) / 8;
  constexpr unsigned kClearAndNinePx = 3 << 14 | 7 << 10;
  std::mt19937 skin(palm);
  std::vector<uint16_t> waves(cells * cells);
  for (int i = 0; i < cells * cells; ++i) waves[i] = kClearAndNinePx | (i % cells * 27 + skin() % 6) % 32;
  thenar_template* ridged = nullptr;
  OK(thenar_private_with_parts(lean, &source, {8, cells, cells, waves.data()}, {}, lean, &ridged));
  thenar_template_free(lean);
  return {ridged, thenar_template_free};
}

void partial_searches_and_ridge_checks_are_the_same_on_every_kernel_and_processor() {
  constexpr uint32_t kPinned = 0x5444D07E;
  for (size_t k = 0; const char* kernel = thenar_kernel_at(k); ++k) {
    OK(thenar_use_kernel(kernel));
    std::vector<float> values;
    int checked = 0;
    for (int count : {25, 400})
      for (unsigned other : {1, 2, 3})
        for (bool mark : {false, true}) {
          const Print a = with_ridges(impression(1, 1, 25), 1, mark);
          const Print b = with_ridges(impression(other, 2, count), other, false);
          thenar_result result;
          thenar_fit fit;
          OK(thenar_compare_with_fit(nullptr, a.get(), b.get(), 1, &result, nullptr, 0, &fit));
          EXPECT(compare(b, a, nullptr, 2).score == result.score);
          values.insert(values.end(), {result.score, result.similarity, fit.scale});
          checked += fit.ridges_checked;
        }
    const uint32_t digest = crc32(values.data(), 4 * values.size());
    std::printf("%s: digest of %zu values with ridges 0x%08X\n", kernel, values.size(), digest);
    EXPECT(digest == kPinned && checked >= 2);
  }
  OK(thenar_use_kernel(thenar_kernel_at(0)));
}

void a_right_hint_gains_and_a_wrong_one_loses() {
  const Print plain = impression(1, 1, 60);
  const Print mate = impression(1, 2, 60);
  const auto score_with = [&](thenar_hints hints) {
    thenar_template* hinted = nullptr;
    OK(thenar_template_with_hints(plain.get(), hints, &hinted));
    EXPECT(thenar_template_hints(hinted).within == hints.within && thenar_template_source(hinted).position == 2);
    return compare({hinted, thenar_template_free}, mate).score;
  };
  EXPECT(score_with({0, 180, 2}) == compare(plain, mate).score);
  EXPECT(score_with({0, 30, 2}) > compare(plain, mate).score && score_with({90, 30, 2}) < compare(plain, mate).score);
  thenar_template* refused = nullptr;
  EXPECT(thenar_template_with_hints(plain.get(), {NAN, 30, 0}, &refused) == THENAR_INVALID && !refused);
  EXPECT(thenar_position_shows(27, 36) && !thenar_position_shows(25, 36) && thenar_position_shows(0, 36));
}

void a_template_survives_its_bytes() {
  const Print print = impression(1, 1, 100, true);
  std::vector<uint8_t> bytes = bytes_of(print);
  thenar_template* loaded = nullptr;
  OK(thenar_template_load(bytes.data(), bytes.size(), &loaded));
  EXPECT(thenar_template_minutiae(loaded, nullptr, 0) == 100 && thenar_template_pose(loaded).hand == THENAR_LEFT);
  EXPECT(bytes_of({loaded, thenar_template_free}) == bytes);
  size_t size = 0;
  EXPECT(thenar_template_save(print.get(), bytes.data(), 10, &size) == THENAR_INVALID && size == bytes.size());
}

void a_batch_equals_single_comparisons() {
  const Print prints[] = {impression(1, 1, 80), impression(1, 2, 80), impression(2, 1, 200)};
  const thenar_template* raw[] = {prints[0].get(), prints[1].get(), prints[2].get()};
  float scores[6];
  OK(thenar_score_matrix(nullptr, raw, 2, raw, 3, 3, scores));
  for (int i = 0; i < 6; ++i) EXPECT(scores[i] == compare(prints[i / 3], prints[i % 3]).score);
}

void the_callers_parameters_and_calibration_apply() {
  const Print a = impression(1, 1, 80);
  const Print b = impression(1, 2, 80);
  const std::string zeros = " 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0";
  const thenar_setting fewer{"n_r", 20};
  thenar_matcher* changed = nullptr;
  thenar_matcher* strict = nullptr;
  OK(thenar_matcher_create(nullptr, &fewer, 1, nullptr, &changed));
  OK(thenar_matcher_create(nullptr, nullptr, 0,
                           ("thenar-calibration 1 knot 0 0" + zeros + " knot 10 900" + zeros + " end").c_str(),
                           &strict));
  EXPECT(!thenar_matcher_calibrated_for(changed, a.get()) &&
         compare(a, b, changed).similarity != compare(a, b).similarity);
  EXPECT(thenar_matcher_calibrated_for(strict, a.get()) && compare(a, b, strict).score < 10);
  thenar_matcher_free(changed);
  thenar_matcher_free(strict);
}

void bad_arguments_give_a_status_and_a_message() {
  const auto refused = [](thenar_status status, const char* cause) {
    return status == THENAR_INVALID && std::strstr(thenar_last_error(), cause);
  };
  thenar_template* print = nullptr;
  thenar_matcher* matcher = nullptr;
  thenar_result result;
  const thenar_minutia not_finite{NAN, 0, 0, 0, 0};
  const thenar_minutia degrees{0, 0, 90, 0, 0};
  const thenar_pose pose{7, 0, 0, 0, 0, 0};
  const thenar_setting unknown{"speed", 1};
  const thenar_setting huge{"n_r", 1e9};
  EXPECT(refused(thenar_template_create(&not_finite, 1, nullptr, &print), "not finite") && !print);
  EXPECT(refused(thenar_template_create(&degrees, 1, nullptr, &print), "degrees"));
  EXPECT(refused(thenar_template_create(&degrees, SIZE_MAX, nullptr, &print), "limit"));
  EXPECT(refused(thenar_template_create(nullptr, 0, &pose, &print), "pose"));
  EXPECT(refused(thenar_template_create(nullptr, 3, nullptr, &print), "NULL"));
  EXPECT(refused(thenar_template_load("rubbish", 7, &print), "not a Thenar template"));
  EXPECT(refused(thenar_compare(nullptr, nullptr, nullptr, 1, &result, nullptr, 0), "NULL"));
  EXPECT(refused(thenar_matcher_create("fast", nullptr, 0, nullptr, &matcher), "preset"));
  EXPECT(refused(thenar_matcher_create(nullptr, &unknown, 1, nullptr, &matcher), "speed"));
  EXPECT(refused(thenar_matcher_create(nullptr, &huge, 1, nullptr, &matcher), "range"));
  EXPECT(refused(thenar_matcher_create(nullptr, nullptr, 0, "thenar-calibration 1 knot 1", &matcher), "damaged"));
}

void null_arguments_are_refused_before_any_work() {
  const Print owned = impression(1, 1, 3);
  const thenar_template* print = owned.get();
  const thenar_template* none = nullptr;
  const thenar_setting nameless{nullptr, 1};
  const uint64_t id = 1;
  thenar_matcher* matcher = nullptr;
  thenar_template* made = nullptr;
  thenar_index* index = nullptr;
  thenar_index* loaded = nullptr;
  thenar_result result;
  thenar_candidate candidate;
  size_t size = 0;
  float score = 0;
  int sufficient = 0;
  OK(thenar_index_create(nullptr, &index));
#define INVALID(call) EXPECT((call) == THENAR_INVALID)
  INVALID(thenar_matcher_create(nullptr, nullptr, 2, nullptr, &matcher));
  INVALID(thenar_matcher_create(nullptr, &nameless, 1, nullptr, &matcher));
  INVALID(thenar_matcher_create(nullptr, &nameless, SIZE_MAX, nullptr, &matcher));
  INVALID(thenar_matcher_create(nullptr, nullptr, 0, nullptr, nullptr));
  INVALID(thenar_template_create(nullptr, 0, nullptr, nullptr));
  INVALID(thenar_template_load(nullptr, 9, &made));
  INVALID(thenar_template_load(nullptr, 0, &made));
  INVALID(thenar_template_load("x", 1, nullptr));
  INVALID(thenar_template_save(nullptr, nullptr, 0, &size));
  INVALID(thenar_template_save(print, nullptr, 0, nullptr));
  INVALID(thenar_compare(nullptr, print, nullptr, 1, &result, nullptr, 0));
  INVALID(thenar_compare(nullptr, print, print, 1, nullptr, nullptr, 0));
  INVALID(thenar_compare(nullptr, print, print, 1, &result, nullptr, 5));
  INVALID(thenar_compare(nullptr, print, print, -1, &result, nullptr, 0));
  INVALID(thenar_compare_with_fit(nullptr, print, print, 1, &result, nullptr, 0, nullptr));
  INVALID(thenar_sufficient(nullptr, nullptr, print, 60, &sufficient));
  INVALID(thenar_sufficient(nullptr, print, print, 60, nullptr));
  INVALID(thenar_sufficient(nullptr, print, print, NAN, &sufficient));
  INVALID(thenar_score_matrix(nullptr, nullptr, 1, &print, 1, 1, &score));
  INVALID(thenar_score_matrix(nullptr, &print, 1, &none, 1, 1, &score));
  INVALID(thenar_score_matrix(nullptr, &print, SIZE_MAX, &print, 1, 1, &score));
  INVALID(thenar_score_matrix(nullptr, &print, 1, &print, 1, 1, nullptr));
  INVALID(thenar_index_create(nullptr, nullptr));
  INVALID(thenar_index_load(nullptr, nullptr, &loaded));
  INVALID(thenar_index_load(nullptr, "index", nullptr));
  INVALID(thenar_index_save(nullptr, "index"));
  INVALID(thenar_index_save(index, nullptr));
  INVALID(thenar_index_add(nullptr, &id, &print, 1, 1));
  INVALID(thenar_index_add(index, nullptr, &print, 1, 1));
  INVALID(thenar_index_add(index, &id, nullptr, 1, 1));
  INVALID(thenar_index_add(index, &id, &none, 1, 1));
  INVALID(thenar_index_remove(nullptr, id));
  INVALID(thenar_index_search(nullptr, print, 1, 0, 1, &candidate, &size));
  INVALID(thenar_index_search(index, nullptr, 1, 0, 1, &candidate, &size));
  INVALID(thenar_index_search(index, print, 1, 0, 1, nullptr, &size));
  INVALID(thenar_index_search(index, print, 1, 0, 1, &candidate, nullptr));
#undef INVALID
  EXPECT(!matcher && !made && !loaded && thenar_index_size(index) == 0);
  EXPECT(thenar_matcher_calibrated_for(nullptr, print) && !thenar_matcher_calibrated_for(nullptr, nullptr));
  thenar_index_free(index);
}

void a_failure_has_its_cause() {
  thenar_template* print = nullptr;
  const uint8_t block = 1;
  const thenar_mask wide{&block, THENAR_MAX_MASK_BLOCKS + 1, 1};
  const thenar_mask missing{nullptr, 1, 1};
  const auto caused = [](thenar_status status, thenar_cause cause) {
    return status == THENAR_INVALID && thenar_last_cause() == cause;
  };
  EXPECT(caused(thenar_template_load("rubbish", 7, &print), THENAR_UNREADABLE));
  EXPECT(caused(thenar_template_assemble(nullptr, 0, nullptr, &wide, nullptr, &print), THENAR_OVER_LIMIT));
  EXPECT(caused(thenar_template_assemble(nullptr, 0, nullptr, &missing, nullptr, &print), THENAR_OTHER_CAUSE));
}

void a_mask_excuses_the_minutiae_outside_it() {
  const Print whole = impression(1, 1, 100);
  std::vector<thenar_minutia> minutiae(100);
  thenar_template_minutiae(whole.get(), minutiae.data(), minutiae.size());
  const auto smudged = [](const thenar_minutia& m) { return m.y >= 160 && m.y < 320; };
  minutiae.erase(std::remove_if(minutiae.begin(), minutiae.end(), smudged), minutiae.end());
  const auto score_with = [&](uint8_t in_the_smudge) {
    std::vector<uint8_t> blocks(32 * 32, 1);
    std::fill_n(&blocks[10 * 32], 10 * 32, in_the_smudge);
    const thenar_mask mask{blocks.data(), 32, 32};
    thenar_source source{};
    source.ppi = 1000;
    thenar_template* print = nullptr;
    OK(thenar_template_assemble(minutiae.data(), minutiae.size(), nullptr, &mask, &source, &print));
    EXPECT(thenar_template_source(print).ppi == 1000 && !*thenar_template_source(print).extractor);
    return compare({print, thenar_template_free}, impression(1, 2, 100)).score;
  };
  EXPECT(score_with(0) > score_with(1));
}

void a_minutiae_record_is_read_and_damage_to_it_is_refused_or_harmless() {
  // clang-format off
  const std::vector<uint8_t> iso_2005 = {
      'F', 'M', 'R', 0, ' ', '2', '0', 0, 0, 0, 0, 36,
      0, 0, 1, 0, 1, 0, 0, 197, 0, 197, 1, 0,  // 256 px square, at 500 ppi, with one view
      7, 0, 50, 1,                             // of the left index finger, with one minutia
      0x80, 30, 0, 40, 64, 90,
      0, 0};
  // clang-format on
  thenar_view view{};
  size_t count = 0;
  OK(thenar_record_views(iso_2005.data(), iso_2005.size(), &view, 1, &count));
  EXPECT(count == 1 && view.position == 7 && view.ppi == 500);
  thenar_template* print = nullptr;
  OK(thenar_template_from_record(iso_2005.data(), iso_2005.size(), 0, 0, &print));
  thenar_minutia m{};
  EXPECT(thenar_template_minutiae(print, &m, 1) == 1 && m.x == 30 && m.y == 40 && m.quality == 90);
  EXPECT(m.kind == THENAR_BIFURCATION && std::fabs(m.direction - 1.5708) < 1e-4);
  thenar_template_free(print);
  EXPECT(thenar_template_from_record(iso_2005.data(), iso_2005.size(), 1, 0, &print) == THENAR_INVALID);
  EXPECT(thenar_template_from_record(iso_2005.data(), iso_2005.size(), 0, NAN, &print) == THENAR_INVALID);

  std::mt19937 rng(1);
  for (int round = 0; round < 3000; ++round) {
    std::vector<uint8_t> bytes(iso_2005.begin(), iso_2005.end() - (round % 3 ? 0 : rng() % 28));
    if (round % 2) std::memcpy(&bytes[4], "030", 3);
    for (int changes = 0; changes < 2; ++changes) bytes[rng() % bytes.size()] = static_cast<uint8_t>(rng());
    const thenar_status status = thenar_template_from_record(bytes.data(), bytes.size(), 0, 0, &print);
    EXPECT(status == THENAR_OK || status == THENAR_INVALID);
    thenar_template_free(print);
  }
}

void a_palm_that_is_too_large_matches_and_gives_its_scale() {
  const Print palm = impression(1, 1, 1000, true);
  std::vector<thenar_minutia> minutiae(1000);
  thenar_template_minutiae(impression(1, 2, 1000).get(), minutiae.data(), minutiae.size());
  for (thenar_minutia& m : minutiae) {
    m.x *= 1.15;
    m.y *= 1.15;
  }
  const thenar_pose pose = thenar_template_pose(palm.get());
  thenar_template* large = nullptr;
  OK(thenar_template_create(minutiae.data(), minutiae.size(), &pose, &large));
  thenar_result result{};
  thenar_fit fit{};
  OK(thenar_compare_with_fit(nullptr, palm.get(), large, 1, &result, nullptr, 0, &fit));
  EXPECT(result.score > 500 && std::fabs(fit.scale - 1.15f) < 0.01f);
  EXPECT(!fit.mirrored && !fit.ridges_checked);
  EXPECT(compare({large, thenar_template_free}, palm).score == result.score);
}

// The checksum is mended after each mutation, so that the reader and the matcher see the damage.
void mutated_templates_are_refused_or_match_safely() {
  const char* rounds = std::getenv("THENAR_FUZZ_ROUNDS");
  std::mt19937 rng(1);
  const Print sound = impression(1, 1, 60, true);
  const std::vector<uint8_t> blocks(30 * 30, 1);
  std::vector<thenar_minutia> minutiae(60);
  thenar_template_minutiae(sound.get(), minutiae.data(), 60);
  thenar_template* masked = nullptr;
  const thenar_mask mask{blocks.data(), 30, 30};
  OK(thenar_template_assemble(minutiae.data(), 60, nullptr, &mask, nullptr, &masked));
  const Print ridged = with_ridges(impression(1, 1, 12), 1, true);
  const std::vector<uint8_t> seeds[] = {bytes_of(sound), bytes_of({masked, thenar_template_free}), bytes_of(ridged)};
  int loaded = 0;
  int refused = 0;
  for (int round = rounds ? std::atoi(rounds) : 1500; round > 0; --round) {
    std::vector<uint8_t> bytes = seeds[round % 3];
    const uint8_t extremes[] = {
        0, 0x7F, 0x80, 0xFF, 0x75, 0x8B, static_cast<uint8_t>(rng()), static_cast<uint8_t>(rng())};
    for (unsigned changes = 1 + rng() % 4; changes; --changes)
      bytes[rng() % (rng() % 2 ? 130 : bytes.size())] = extremes[rng() % 8];
    const uint32_t crc = crc32(bytes.data(), bytes.size() - 4);
    std::memcpy(&bytes[bytes.size() - 4], &crc, 4);
    thenar_template* print = nullptr;
    const thenar_status status = thenar_template_load(bytes.data(), bytes.size(), &print);
    EXPECT(status == THENAR_OK || status == THENAR_INVALID);
    if (print) EXPECT(std::isfinite(compare({print, thenar_template_free}, round % 3 == 2 ? ridged : sound).score));
    ++(status == THENAR_OK ? loaded : refused);
  }
  EXPECT(loaded > 100 && refused > 100);
}

}  // namespace

int main() {
  int passed = 0;
  int failed = 0;
  Tests tests = index_tests();
  tests.insert(
      tests.end(),
      {scores_are_the_same_on_every_kernel_and_processor,
       partial_searches_and_ridge_checks_are_the_same_on_every_kernel_and_processor, a_template_survives_its_bytes,
       a_batch_equals_single_comparisons, the_callers_parameters_and_calibration_apply,
       bad_arguments_give_a_status_and_a_message, null_arguments_are_refused_before_any_work,
       a_palm_that_is_too_large_matches_and_gives_its_scale, mutated_templates_are_refused_or_match_safely,
       a_right_hint_gains_and_a_wrong_one_loses, a_failure_has_its_cause, a_mask_excuses_the_minutiae_outside_it,
       a_minutiae_record_is_read_and_damage_to_it_is_refused_or_harmless});
  for (auto test : tests) {
    failures = 0;
    test();
    ++(failures ? failed : passed);
  }
  std::printf("core: %d passed, %d failed\n", passed, failed);
  return failed != 0;
}
