#include "api/access.hpp"
#include "cli/args/command.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/session.hpp"
#include "gl/devices.hpp"
#include "jobs/run/cores.hpp"
#include "offstage/version.hpp"

namespace offstage::cli {
namespace {

void add_line(Reply& reply, std::string_view label, std::string_view text) {
  reply.text += fmt::format("{:<14}{}\n", label, text);
}

void describe_driver(const GlDriver& driver, Reply& reply) {
  reply.report.set("backend", driver.backend);
  reply.report.set("renderer", driver.renderer);
  reply.report.set("gl_version", driver.version);
  reply.report.set("software", driver.software);
  reply.report.set("largest_side", driver.largest_side);
  add_line(reply, "back end", driver.backend);
  add_line(reply, "renderer", fmt::format("{}, {}", driver.renderer, driver.software ? "in software" : "on a GPU"));
  add_line(reply, "OpenGL", driver.version);
  add_line(reply, "largest side", fmt::format("{} pixels", driver.largest_side));
}

void describe_devices(Reply& reply) {
  spec::Value devices = spec::Value::array();
  for (int index = 0; const std::string& name : gl::device_names()) {
    devices.push(spec::Value::object({{"index", index}, {"name", name}}));
    add_line(reply, fmt::format("device {}", index++), name);
  }
  reply.report.set("devices", std::move(devices));
}

void run_doctor(const Arguments& arguments, Session& session) {
  Reply& reply = session.reply();
  const int cores = jobs::allowed_cores();
  reply.report = spec::Value::object({{"version", version}, {"cores", cores}});
  for (const char* const key : {"backend", "renderer", "gl_version", "software", "largest_side"})
    reply.report.set(key, spec::Value());
  add_line(reply, "offstage", version);
  add_line(reply, "cores", std::to_string(cores));

  const Renderer renderer = api::Access::handle(session.workers(arguments));
  describe_devices(reply);
  try {
    describe_driver(renderer.driver(), reply);
  } catch (const Error& error) {
    if (read_renderer(arguments).gl.is_named()) throw;
    const std::string words = fmt::format(
        "--renderer gl and shader passes are unavailable; all else draws on the CPU.\noffstage {}", error.what());
    reply.report.set("unavailable", words);
    add_line(reply, "OpenGL", "none");
    reply.text += fmt::format("\n{}\n", words);
  }
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "Say which GL works and list its devices, or say what to install",
          .flags = gl_flags(),
          .examples = {{"The GL that --renderer gl and shader passes will use", "offstage doctor"}},
          .run = run_doctor};
}

}  // namespace offstage::cli
