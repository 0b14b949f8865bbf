#pragma once

#include "cli/session.hpp"
#include "jobs/run/stats.hpp"

namespace offstage::cli {

/// Puts the figures into the reply, as text and as JSON. `loader` knows where the nodes are written.
void report_stats(const jobs::Stats& stats, jobs::Loader& loader, Reply& reply);

}  // namespace offstage::cli
