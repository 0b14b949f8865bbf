#pragma once

#include "cli/args/arguments.hpp"
#include "cli/session.hpp"
#include "jobs/render.hpp"

namespace offstage::cli {

/// Draws the request and prints its reply, and does so again after each change to its files, until SIGINT or SIGTERM.
void watch(const jobs::RenderRequest& request, const Arguments& arguments, Session& session);

}  // namespace offstage::cli
