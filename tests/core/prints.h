// What the tests of the C interface share.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "../../csrc/interface/private.h"

inline std::atomic<int> failures{0};

#define EXPECT(condition) \
  ((condition) ? 0 : (std::printf("line %d: %s (%s)\n", __LINE__, #condition, thenar_last_error()), ++failures))
#define OK(call) EXPECT((call) == THENAR_OK)

using Print = std::shared_ptr<thenar_template>;

// Impressions of one palm share seven minutiae in ten.
inline Print impression(unsigned palm, unsigned number, int count, bool posed = false) {
  std::mt19937 skin(palm);
  std::mt19937 noise(1000 * palm + number + 1);
  const unsigned side = 50 * static_cast<unsigned>(std::sqrt(count));
  std::vector<thenar_minutia> minutiae;
  for (int i = 0; i < count; ++i) {
    const auto draw = [&](std::mt19937& from) {
      return thenar_minutia{1. * (from() % side), 1. * (from() % side), from() % 628 / 100., 1 + i % 2, 30 + i % 70};
    };
    const thenar_minutia real = draw(skin);
    const thenar_minutia spurious = draw(noise);
    minutiae.push_back(noise() % 10 < 7 ? real : spurious);
    minutiae.back().x += noise() % 5;
    minutiae.back().y += noise() % 5;
  }
  const thenar_pose pose{THENAR_FULL_POSE, THENAR_LEFT, 0.1f, -0.5f * side, -0.5f * side, 1};
  thenar_template* print = nullptr;
  OK(thenar_template_create(minutiae.data(), minutiae.size(), posed ? &pose : nullptr, &print));
  return {print, thenar_template_free};
}

inline std::vector<uint8_t> bytes_of(const Print& print) {
  size_t size = 0;
  OK(thenar_template_save(print.get(), nullptr, 0, &size));
  std::vector<uint8_t> bytes(size);
  OK(thenar_template_save(print.get(), bytes.data(), size, &size));
  return bytes;
}

inline thenar_result compare(const Print& a, const Print& b, const thenar_matcher* matcher = nullptr, int threads = 1) {
  thenar_result result{};
  OK(thenar_compare(matcher, a.get(), b.get(), threads, &result, nullptr, 0));
  return result;
}

inline uint32_t crc32(const void* data, size_t size) {
  uint32_t crc = ~0u;
  for (size_t i = 0; i < size; ++i) {
    crc ^= static_cast<const uint8_t*>(data)[i];
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
  }
  return ~crc;
}

using Tests = std::vector<void (*)()>;
Tests index_tests();
