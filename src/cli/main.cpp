#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#include "base/system/carried.hpp"
#include "cli/program.hpp"

int main(int argc, char** argv) {
  // A file that outgrows `ulimit -f` is then a failed write, with a message.
  std::signal(SIGXFSZ, SIG_IGN);
  // A closed pipe then ends the run with an exit status.
  std::signal(SIGPIPE, SIG_IGN);
  // With these, HarfBuzz would give other bytes for the same scene.
  for (const char* const name : {"HB_OPTIONS", "HB_SHAPER_LIST"}) {
    unsetenv(name);  // NOLINT(concurrency-mt-unsafe): no other thread has started.
  }
  try {
    // Pango breaks Thai lines by a dictionary, which libthai would look for in the machine's folders.
    if (const auto words = offstage::carried_file("thbrk.tri")) {
      setenv("LIBTHAI_DICTDIR", words->parent_path().c_str(), 1);  // NOLINT(concurrency-mt-unsafe): as above.
    }
    offstage::cli::Session session;
    std::_Exit(offstage::cli::run_program(std::vector<std::string>(argv + 1, argv + argc), session));
  } catch (const std::bad_alloc&) {
    std::fputs("offstage: out of memory\n", stderr);
    return static_cast<int>(offstage::Fault::machine);
  }
}
