package dev.belfry.shell.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.shell.files.PrivateFiles;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The socket in a data directory. Its folder's permissions are what keeps other users out. */
final class ShellSocket {
  private static final String NAME = "socket";

  /** Systems limit a socket's path to a little over this. */
  private static final int MAX_PATH_BYTES = 100;

  private interface Use<T> {
    T at(UnixDomainSocketAddress address) throws IOException;
  }

  private final Path folder;

  ShellSocket(Path data) {
    folder = data.resolve("belfry.shell");
  }

  /** Only the process that holds the data directory may call this. */
  ServerSocketChannel listen() throws IOException {
    delete();
    PrivateFiles.createFolder(folder);
    return use(address -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address));
  }

  SocketChannel connect() throws IOException {
    return use(SocketChannel::open);
  }

  /** Whether it is there, but another user's. */
  boolean isForbidden() {
    return Files.exists(folder) ? !Files.isExecutable(folder) : !Files.notExists(folder);
  }

  void delete() throws IOException {
    Files.deleteIfExists(folder.resolve(NAME));
    Files.deleteIfExists(folder);
  }

  /** Reaches a socket with a long path through a short link. */
  private <T> T use(Use<T> use) throws IOException {
    Path socket = folder.resolve(NAME);
    if (socket.toString().getBytes(UTF_8).length <= MAX_PATH_BYTES) {
      return use.at(UnixDomainSocketAddress.of(socket));
    }
    Path scratch = Files.createTempDirectory("belfry-");
    Path link = scratch.resolve("s");
    try {
      return use.at(
          UnixDomainSocketAddress.of(Files.createSymbolicLink(link, folder).resolve(NAME)));
    } finally {
      Files.deleteIfExists(link);
      Files.delete(scratch);
    }
  }
}
