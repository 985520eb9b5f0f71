#include "descriptors/codes.h"

#include "kernels/network.h"

namespace thenar {
namespace {

alignas(64) constexpr uint32_t kFitted[] = {
#include "fitted/codes.inc"
};

const Network<kCodeInputs, 256, 32 * kCodeWords> kNetwork(kFitted);

bool same(const Form& a, const Form& b) { return a.scale == b.scale && a.mirrored == b.mirrored; }

Codes build_codes(const Template& print, std::vector<Form> forms) {
  Codes built{std::move(forms), most_reliable(print, kMaxMinutiae), {}, {}};
  const size_t count = built.minutiae.size();
  std::vector<Frame> frames;
  for (uint16_t index : built.minutiae) frames.push_back(frame_of(print.minutiae()[index], {}));
  for (size_t row = 0; row < std::min(count, kMostSought); ++row)
    for (size_t form = 1; form < built.forms.size(); ++form)
      frames.push_back(frame_of(print.minutiae()[built.minutiae[row]], built.forms[form]));
  const std::vector<Code> codes = encode(Surroundings(print), frames);
  built.in_other_forms.assign(codes.begin() + count, codes.end());
  built.blocks.resize((count + kLanes - 1) / kLanes);
  for (size_t row = 0; row < count; ++row)
    for (int word = 0; word < kCodeWords; ++word)
      built.blocks[row / kLanes].planes[word][row % kLanes] = codes[row].words[word];
  return built;
}

}  // namespace

std::vector<Code> encode(const Surroundings& surroundings, const std::vector<Frame>& frames) {
  const Kernel& kernel = active_kernel();
  std::vector<Code> codes(frames.size());
  kNetwork.apply(
      frames.size(), [&](size_t i, uint8_t* inputs) { surroundings.describe(frames[i], inputs); },
      [&](size_t i, const int32_t* sums) { kernel.signs(sums, kCodeWords, codes[i].words); });
  return codes;
}

std::vector<uint64_t> encode_prefixes(const Surroundings& surroundings, const std::vector<Frame>& frames) {
  const Kernel& kernel = active_kernel();
  std::vector<uint64_t> prefixes(frames.size());
  const auto take = [&](size_t i, const int32_t* sums) {
    uint32_t words[2];
    kernel.signs(sums, 2, words);
    prefixes[i] = uint64_t{words[1]} << 32 | words[0];
  };
  kNetwork.apply(
      frames.size(), [&](size_t i, uint8_t* inputs) { surroundings.describe(frames[i], inputs); }, take, kPrefixBits);
  return prefixes;
}

std::vector<SoftPrefix> soft_prefixes(const Surroundings& surroundings, const std::vector<Frame>& frames) {
  std::vector<SoftPrefix> prefixes(frames.size());
  kNetwork.apply(
      frames.size(), [&](size_t i, uint8_t* inputs) { surroundings.describe(frames[i], inputs); },
      [&](size_t i, const int32_t* sums) { std::copy_n(sums, kPrefixBits, prefixes[i].begin()); }, kPrefixBits);
  return prefixes;
}

std::vector<Form> forms_of(const Template& print, const Parameters& p) {
  if (!print.source().mark) return {Form{}};
  std::vector<Form> forms;
  for (bool mirrored : {false, true}) {
    forms.push_back({1, mirrored});
    double scale = 1;
    for (int step = 0; step < p.mark_steps; ++step) {
      scale *= p.mark_step;
      forms.push_back({static_cast<float>(scale), mirrored});
      forms.push_back({static_cast<float>(1 / scale), mirrored});
    }
  }
  return forms;
}

std::vector<uint16_t> most_reliable(const Template& print, size_t count) {
  std::vector<uint64_t> keys;
  for (uint32_t i = 0; i < print.minutiae().size(); ++i) {
    const Minutia& m = print.minutiae()[i];
    const uint64_t doubt = 100 - m.quality;
    const uint64_t shuffled = static_cast<uint16_t>(i * 40503);  // by the golden ratio
    if (m.crowding != kUnpairable) keys.push_back(doubt << 32 | shuffled << 16 | i);
  }
  const auto end = keys.begin() + std::min(count, keys.size());
  std::nth_element(keys.begin(), end, keys.end());
  std::sort(keys.begin(), end);
  return {keys.begin(), end};
}

Code Codes::at(size_t row, size_t form) const {
  if (form) return in_other_forms[row * (forms.size() - 1) + form - 1];
  Code code;
  for (int word = 0; word < kCodeWords; ++word) code.words[word] = blocks[row / kLanes].planes[word][row % kLanes];
  return code;
}

size_t Codes::memory() const {
  return sizeof(*this) + minutiae.size() * sizeof(uint16_t) + blocks.size() * sizeof(CodeBlock) +
         in_other_forms.size() * sizeof(Code);
}

std::shared_ptr<const Codes> codes_of(const Template& print, const Parameters& parameters) {
  std::vector<Form> forms = forms_of(print, parameters);
  std::shared_ptr<const Codes> codes = print.kept_codes().get();
  if (codes && std::equal(forms.begin(), forms.end(), codes->forms.begin(), codes->forms.end(), same)) return codes;
  codes = std::make_shared<const Codes>(build_codes(print, std::move(forms)));
  print.kept_codes().set(codes, codes->memory());
  return codes;
}

}  // namespace thenar
