#include "jobs/failure.hpp"
#include "base/memory.hpp"

#include <algorithm>
#include <new>
#include <system_error>

namespace offstage::jobs {

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return machine_fault("out of memory; a smaller picture or fewer jobs would need less{}", memory_limit_hint());
  } catch (const std::system_error& error) {
    return machine_fault("{}", error.what());
  } catch (const std::exception& error) {
    return machine_fault("a bug in offstage: {}", error.what());
  } catch (...) {
    return machine_fault("a bug in offstage: an exception of unknown type");
  }
}

Error joined(const std::vector<Error>& errors) {
  Fault fault = Fault::input;
  std::vector<Diagnostic> diagnostics;
  for (const Error& error : errors) {
    fault = std::max(fault, error.fault());
    diagnostics.insert(diagnostics.end(), error.diagnostics().begin(), error.diagnostics().end());
  }
  return {fault, std::move(diagnostics)};
}

}  // namespace offstage::jobs
