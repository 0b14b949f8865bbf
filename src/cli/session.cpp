#include "cli/session.hpp"

#include <algorithm>

#include "cli/args/shared_flags.hpp"
#include "cli/mesa.hpp"
#include "cli/output/stats_report.hpp"
#include "jobs/inputs/folder_search.hpp"
#include "jobs/run/cores.hpp"

namespace offstage::cli {

void Reply::list_unused(const std::vector<std::filesystem::path>& passed_over,
                        const std::vector<std::filesystem::path>& used) {
  if (!as_json) return;
  spec::Value files = spec::Value::array();
  for (const std::filesystem::path& file : jobs::unused_files(passed_over, used)) files.push(file.string());
  report.set("passed_over", std::move(files));
}

jobs::Loader& Session::loader(const Arguments& arguments) {
  return loader_ ? *loader_ : loader_.emplace(read_asset_options(arguments), stats(arguments));
}

jobs::Stats* Session::stats(const Arguments& arguments) {
  if (!stats_ && arguments.has("--stats")) stats_.emplace();
  return stats_ ? &*stats_ : nullptr;
}

void Session::report_stats() {
  if (stats_ && loader_) cli::report_stats(*stats_, *loader_, reply_);
}

jobs::Workers& Session::workers(const Arguments& arguments) {
  if (workers_) return *workers_;
  const render::Choice choice = read_renderer(arguments);
  const int cores = jobs::allowed_cores();
  // A GPU draws one worker's frame while another's is read back.
  const bool is_on_gpu = choice.uses_gl && choice.gl.device.kind == gl::Device::Kind::gpu;
  const int count = read_jobs(arguments).value_or(is_on_gpu ? std::max(cores, 2) : cores);
  // Mesa's contexts take turns to fill pixels, so only threads of its own put the other cores to work.
  configure_mesa(choice.gl.device, std::min(count, cores));
  return workers_.emplace(choice, count, stats(arguments));
}

}  // namespace offstage::cli
