#include "cli/session.hpp"

#include <algorithm>

#include "cli/mesa.hpp"
#include "cli/shared_flags.hpp"
#include "jobs/cores.hpp"

namespace offstage::cli {

jobs::Loader& Session::loader(const Arguments& arguments) {
  return loader_ ? *loader_ : loader_.emplace(read_asset_options(arguments));
}

jobs::Workers& Session::workers(const Arguments& arguments, Workload workload) {
  if (workers_) return *workers_;
  const gl::Choice choice = read_gl(arguments);
  const int cores = jobs::allowed_cores();
  const int jobs = read_jobs(arguments).value_or(cores);
  // A context on each core is about twice as fast as one context whose driver spreads its work over them.
  configure_mesa(workload == Workload::batch ? 1 : std::min(jobs, cores));
  return workers_.emplace(choice, jobs);
}

}  // namespace offstage::cli
