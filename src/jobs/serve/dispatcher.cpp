#include "jobs/serve/dispatcher.hpp"

#include <utility>

#include "jobs/failure.hpp"
#include "jobs/run/frame_worker.hpp"

namespace offstage::jobs {

Dispatcher::Dispatcher(Workers& workers) {
  const FrameWorker* warm = nullptr;
  workers.run_one([&](FrameWorker& worker) {
    worker.start();
    warm = &worker;
  });
  runner_ = std::thread([this, &workers, warm] {
    const auto failure = workers.run(
        workers.max(), [&](FrameWorker& worker, std::int64_t index) { work(worker, &worker == warm ? -1 : index); });
    const std::lock_guard lock(mutex_);
    if (failure) failure_ = failure->error;
    changed_.notify_all();
  });
}

Dispatcher::~Dispatcher() { close(); }

void Dispatcher::submit(Job job) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !waiting_ || failure_; });
  if (failure_) throw Error(*failure_);
  waiting_ = std::move(job);
  changed_.notify_all();
}

void Dispatcher::finish() {
  close();
  if (failure_) throw Error(*failure_);
}

void Dispatcher::close() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  if (runner_.joinable()) runner_.join();
}

void Dispatcher::work(FrameWorker& worker, std::int64_t rank) {
  Workers own(worker);
  std::unique_lock lock(mutex_);
  while (true) {
    idle_ranks_.insert(rank);
    changed_.wait(lock, [&] { return waiting_ ? *idle_ranks_.begin() == rank : is_closing_; });
    idle_ranks_.erase(rank);
    if (!waiting_) return;
    Job job = std::exchange(waiting_, nullptr);
    changed_.notify_all();
    lock.unlock();
    std::optional<Error> failure;
    try {
      std::exchange(job, nullptr)(own);
    } catch (...) {
      failure = current_error();
    }
    lock.lock();
    if (!failure || failure_) continue;
    failure_ = std::move(failure);
    changed_.notify_all();
  }
}

}  // namespace offstage::jobs
