// Ranks saved templates against a probe: search PROBE.thenar GALLERY.thenar...
#include <thenar.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>

void check(thenar_status status) {
  if (status != THENAR_OK) throw std::runtime_error(thenar_last_error());
}

auto load(const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  thenar_template* print;
  check(thenar_template_load(bytes.data(), bytes.size(), &print));
  return std::unique_ptr<thenar_template, void (*)(thenar_template*)>(print, thenar_template_free);
}

int main(int count, char** paths) try {
  if (count < 3) throw std::runtime_error("usage: search PROBE.thenar GALLERY.thenar...");
  thenar_index* index;
  check(thenar_index_create(nullptr, &index));
  const std::unique_ptr<thenar_index, void (*)(thenar_index*)> owner(index, thenar_index_free);
  for (uint64_t id = 2; id < static_cast<uint64_t>(count); ++id) {
    const auto print = load(paths[id]);
    const thenar_template* prints[] = {print.get()};
    check(thenar_index_add(index, &id, prints, 1, 1));
  }
  thenar_candidate best[5];
  size_t found;
  check(thenar_index_search(index, load(paths[1]).get(), 5, /*exhaustive=*/0, /*threads=*/0, best, &found));
  for (size_t i = 0; i < found; ++i)
    std::printf("%.9g %s %s\n", best[i].score, best[i].match ? "match" : "-", paths[best[i].id]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
