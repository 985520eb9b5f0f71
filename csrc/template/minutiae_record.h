// Finger minutiae records: ISO/IEC 19794-2 (2005, 2011) and ANSI INCITS 378 (2004, 2009). Python reads them here too.
#pragma once

#include "template/template.h"

namespace thenar {

// One impression. It points into the record's bytes.
struct RecordView {
  uint8_t position = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t across = 0;  // px a centimetre
  uint32_t down = 0;
  int steps = 0;  // of direction, in a turn
  const uint8_t* minutiae = nullptr;
  size_t count = 0;
  size_t minutia_size = 6;  // bytes; with 5 there is no quality

  double ppi() const;                            // 0 where the record states none, or an ambiguous one
  Template to_template(double given_ppi) const;  // 0 takes the record's
};

// Throws Unreadable.
std::vector<RecordView> read_record(const uint8_t* bytes, size_t size);

}  // namespace thenar
