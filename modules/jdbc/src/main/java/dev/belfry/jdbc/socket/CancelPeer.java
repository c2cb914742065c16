package dev.belfry.jdbc.socket;

/**
 * Takes a request to cancel, and hangs up as a server does. It need not read the request: the
 * driver opens a second socket for nothing else, and this one can reach only its own connection.
 */
final class CancelPeer implements Peer {
  private final Backend target;

  CancelPeer(Backend target) {
    this.target = target;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    target.cancel();
  }

  @Override
  public int read(byte[] bytes, int offset, int length, int timeoutMillis) {
    return -1;
  }

  @Override
  public int available() {
    return 0;
  }

  @Override
  public void close() {}
}
