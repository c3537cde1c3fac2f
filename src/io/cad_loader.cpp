#include <fmt/core.h>

#include "io/cad_module.hpp"

#ifdef ABUT_CAD_FILE
#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#endif

namespace abut::detail {

#ifdef ABUT_CAD_FILE
namespace {

// A bare name leaves the search to the system's loader, which tries the caller's run path.
std::filesystem::path find_cad_module() {
  namespace fs = std::filesystem;
  const char* const chosen = std::getenv("ABUT_CAD_MODULE");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  std::error_code ignored;
  std::vector<fs::path> folders;
  Dl_info self{};
  if (dladdr(reinterpret_cast<void*>(&find_cad_module), &self) != 0 && self.dli_fname != nullptr &&
      fs::path(self.dli_fname).is_absolute()) {
    const fs::path folder = fs::canonical(self.dli_fname, ignored).parent_path();
    folders = {folder / "abut", folder / ABUT_CAD_FROM_PROGRAM};
  }
  folders.push_back(fs::read_symlink("/proc/self/exe", ignored).parent_path() /
                    ABUT_CAD_FROM_PROGRAM);
  for (const fs::path& folder : folders) {
    if (folder.is_absolute() && fs::exists(folder / ABUT_CAD_FILE, ignored)) {
      return folder / ABUT_CAD_FILE;
    }
  }
  return ABUT_CAD_FILE;
}

}  // namespace

CadEntry load_cad_module(const Place& file, std::string_view format) {
  // It is never closed, as OpenCASCADE keeps threads and registries.
  void* const handle = dlopen(find_cad_module().c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* const entry = handle != nullptr ? dlsym(handle, cad_entry_name) : nullptr;
  if (entry == nullptr) {
    const char* const cause = dlerror();
    file.fail(fmt::format(
        "{} needs abut's OpenCASCADE module, which did not load ({}); set ABUT_CAD_MODULE to the "
        "path of {}",
        format, cause != nullptr ? cause : "no entry point", ABUT_CAD_FILE));
  }
  return reinterpret_cast<CadEntry>(entry);
}

#else

CadEntry load_cad_module(const Place& file, std::string_view format) {
  file.fail(fmt::format(
      "{} needs OpenCASCADE, and this abut was built without it; configure with -DABUT_CAD=ON",
      format));
}

#endif

}  // namespace abut::detail
