#include "api/access.hpp"
#include "cli/args/command.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/session.hpp"
#include "jobs/run/cores.hpp"
#include "offstage/version.hpp"

namespace offstage::cli {
namespace {

void run_doctor(const Arguments& arguments, Session& session) {
  Reply& reply = session.reply();
  const int cores = jobs::allowed_cores();
  reply.report = spec::Value::object(
      {{"version", version}, {"cores", cores}, {"backend", spec::Value()}, {"renderer", spec::Value()}});

  const GlDriver driver = api::Access::handle(session.workers(arguments, Workload::one_picture)).driver();

  reply.report.set("backend", driver.backend);
  reply.report.set("renderer", driver.renderer);
  reply.report.set("gl_version", driver.version);
  reply.report.set("software", driver.software);
  reply.report.set("largest_side", driver.largest_side);
  reply.text = fmt::format(
      "offstage      {}\n"
      "back end      {}\n"
      "renderer      {}, {}\n"
      "OpenGL        {}\n"
      "largest side  {} pixels\n"
      "cores         {}\n",
      version, driver.backend, driver.renderer, driver.software ? "in software" : "on a GPU", driver.version,
      driver.largest_side, cores);
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "Say which GL works, or what to install when none does",
          .flags = gl_flags(),
          .examples = {{"The GL that render will use", "offstage doctor"}},
          .run = run_doctor};
}

}  // namespace offstage::cli
