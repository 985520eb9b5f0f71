#include "handles.h"

namespace {

using Templates = std::vector<const Template*>;
using Ids = std::vector<uint64_t>;

const uint64_t* one_each(const Ids& ids, const Templates& prints) {
  if (ids.size() != prints.size()) throw py::value_error("each template needs one id");
  return ids.data();
}

Array<thenar_screened> search(const Index& index, const Template& probe, uint64_t shortlist, int threads) {
  using Found = std::vector<thenar_screened>;
  Found found;
  const auto take = [](const thenar_screened* rows, size_t count, void* into) {
    static_cast<Found*>(into)->assign(rows, rows + count);
  };
  call(thenar_private_index_search, index, probe, shortlist, threads, +take, &found);
  return Array<thenar_screened>(found.size(), found.data());
}

Array<thenar_screened> merge(const Array<thenar_screened>& parts, uint64_t shortlist) {
  std::vector<thenar_screened> found(parts.data(), parts.data() + parts.size());
  size_t count = found.size();
  call(thenar_private_merge, found.data(), &count, shortlist);
  return Array<thenar_screened>(count, found.data());
}

Array<uint64_t> held_ids(const Index& index) {
  Ids ids(thenar_index_size(index));
  const size_t count = thenar_index_ids(index, ids.data(), ids.size());
  return Array<uint64_t>(std::min(count, ids.size()), ids.data());
}

}  // namespace

void bind_searching(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(thenar_screened, id, score, support);
  module.def("search_threshold", &thenar_search_threshold);
  module.def("shortlist_size", &thenar_private_shortlist_size);
  module.def("merge", &merge);
  module.def("make_private", [](const std::string& path) { call(thenar_private_make_private, path.c_str()); });

  py::class_<Index>(module, "Index")
      .def(py::init([](const Matcher& matcher) {
        Index index;
        check(thenar_index_create(matcher, &index.raw));
        return index;
      }))
      .def("ids", &held_ids)
      .def("search", &search)
      .def("add",
           [](Index& index, const Ids& ids, const Templates& prints, int threads) {
             call(thenar_index_add, index, one_each(ids, prints), raw(prints).data(), prints.size(), threads);
           })
      .def("remove", [](Index& index, uint64_t id) { call(thenar_index_remove, index, id); })
      .def("load",
           [](Index& index, const std::string& path) { call(thenar_private_index_reload, index, path.c_str()); })
      .def("verify", [](const Index& index, int threads) { call(thenar_index_verify, index, threads); })
      .def("append_to_file",
           [](const Index& index, const std::string& path, const Ids& ids, const Templates& prints, int threads) {
             call(thenar_private_file_append, index, path.c_str(), one_each(ids, prints), raw(prints).data(),
                  prints.size(), threads);
           })
      .def("erase_from_file", [](const Index& index, const std::string& path, const Ids& ids) {
        call(thenar_private_file_erase, index, path.c_str(), ids.data(), ids.size());
      });
}
