// The little that the index needs of the operating system. Failures throw FileError.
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

class File {
 public:
  enum Mode { kRead, kUpdate, kCreateNew };  // a file that is created is readable by its owner alone

  File(const std::string& path, Mode mode);
  File(const File&) = delete;
  ~File();

  uint64_t size() const;
  void read(uint64_t offset, void* bytes, size_t size) const;  // zeros past the end
  void write(uint64_t offset, const void* bytes, size_t size);
  void resize(uint64_t size);
  void sync();

  // Keeps the given mapping, and the pages that it has found, if it still covers this file.
  Mapping map(const Mapping& earlier) const;

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  int descriptor_;
};

}  // namespace thenar
