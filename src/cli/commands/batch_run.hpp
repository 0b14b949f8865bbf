#pragma once

#include <functional>
#include <vector>

#include "cli/args/command.hpp"
#include "cli/args/output_flags.hpp"
#include "cli/session.hpp"
#include "jobs/render.hpp"

/// What the commands that write a batch of pictures have in common.
namespace offstage::cli {

jobs::Shard read_shard(const Arguments& arguments);

/// Those of variables, encoding, the batch and GL.
std::vector<Flag> batch_flags();

/// All but the view and the thumbnail's box.
jobs::RenderRequest read_batch(const Arguments& arguments);

using BatchWork = std::function<jobs::RenderReport(const jobs::Progress& progress)>;

/// Does `work`, which writes files of that format, and replies with what was written, skipped and failed.
void run_and_reply(image::Format format, const Arguments& arguments, Session& session, const BatchWork& work);
/// The same, for drawing a request. `after` may add errors to the report.
void run_batch(const jobs::RenderRequest& request, const Arguments& arguments, Session& session,
               const std::function<void(jobs::RenderReport&)>& after = {});

}  // namespace offstage::cli
