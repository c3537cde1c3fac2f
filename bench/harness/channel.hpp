#pragma once

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

// Each contender runs in a process of its own, because the peers load libraries that clash.

namespace abut::bench {

/// Plain values and vectors of them, over a socket to another process.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  template <class T>
  void send(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    write_bytes(&value, sizeof value);
  }
  template <class T>
  void send(const std::vector<T>& values) {
    send(values.size());
    write_bytes(values.data(), values.size() * sizeof(T));
  }

  template <class T>
  T receive() {
    T value;
    read_bytes(&value, sizeof value);
    return value;
  }
  template <class T>
  std::vector<T> receive_all() {
    std::vector<T> values(receive<std::size_t>());
    read_bytes(values.data(), values.size() * sizeof(T));
    return values;
  }

  /// Waits for more to read. False if the other end has closed.
  bool has_more() const {
    char next = 0;
    return recv(socket_, &next, 1, MSG_PEEK) > 0;
  }

 protected:
  int socket_;

 private:
  void write_bytes(const void* data, std::size_t size) const {
    if (size > 0 && ::send(socket_, data, size, MSG_NOSIGNAL) != static_cast<ssize_t>(size)) {
      throw std::runtime_error("a contender's process has ended");
    }
  }
  void read_bytes(void* data, std::size_t size) const {
    if (size > 0 && recv(socket_, data, size, MSG_WAITALL) != static_cast<ssize_t>(size)) {
      throw std::runtime_error("a contender's process has ended");
    }
  }
};

/// A program whose standard input is the other end of the channel.
class Worker : public Channel {
 public:
  Worker(const std::string& program, const std::string& argument) : Channel(-1) {
    int ends[2];
    process_ = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (process_ < 0) throw std::runtime_error("cannot start " + program);
    if (process_ == 0) {
      dup2(ends[1], STDIN_FILENO);
      execl(program.c_str(), program.c_str(), argument.c_str(), nullptr);
      _exit(1);
    }
    close(ends[1]);
    socket_ = ends[0];
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    close(socket_);
    waitpid(process_, nullptr, 0);
  }

 private:
  pid_t process_ = 0;
};

}  // namespace abut::bench
