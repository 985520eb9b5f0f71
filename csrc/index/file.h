// The little that the index needs of the operating system. Failures throw FileError. On Windows, paths are UTF-8.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace thenar {

struct Mapping {
  std::shared_ptr<const uint8_t> bytes;
  uint64_t capacity = 0;               // may reach past the file's end, so that it can grow
  std::array<uint64_t, 2> identity{};  // of the file
};

void make_private(const std::string& path);  // readable by its owner alone

class File {
 public:
  enum Mode { kRead, kUpdate, kCreateNew };  // a file that is created is readable by its owner alone

  File(const std::string& path, Mode mode);
  File(const File&) = delete;
  ~File();

  uint64_t size() const;
  std::array<uint64_t, 2> identity() const;
  void read(uint64_t offset, void* bytes, size_t size) const;  // zeros past the end
  void write(uint64_t offset, const void* bytes, size_t size);
  void cut_off(uint64_t offset);  // nothing is left from there on
  void sync();

  // Keeps the given mapping, and the pages that it has found, if it still covers this file.
  Mapping map(const Mapping& earlier) const;

 private:
  std::string path_;
#ifdef _WIN32
  void* handle_;
#else
  int handle_;
#endif
};

}  // namespace thenar
