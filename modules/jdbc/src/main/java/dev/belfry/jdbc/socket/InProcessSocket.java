package dev.belfry.jdbc.socket;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketImpl;

/** A socket that is connected from the start, so that the driver looks up no host. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // Its own state is volatile.
final class InProcessSocket extends Socket {
  /** The driver sizes its own buffer by this. */
  private static final int BUFFER_BYTES = 8 << 10;

  private final Peer peer;
  private volatile int timeoutMillis;
  private volatile boolean closed;

  InProcessSocket(Peer peer) throws SocketException {
    super((SocketImpl) null);
    this.peer = peer;
  }

  @Override
  public InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        return length == 0 ? 0 : peer.read(target, offset, length, timeoutMillis);
      }

      @Override
      public int available() {
        return peer.available();
      }

      @Override
      public void close() {
        InProcessSocket.this.close();
      }
    };
  }

  @Override
  public OutputStream getOutputStream() {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        peer.write(bytes, offset, length);
      }

      @Override
      public void close() {
        InProcessSocket.this.close();
      }
    };
  }

  @Override
  public void close() {
    closed = true;
    peer.close();
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public int getSoTimeout() {
    return timeoutMillis;
  }

  @Override
  public void setSoTimeout(int millis) {
    timeoutMillis = millis;
  }

  @Override
  public String toString() {
    return "a socket to Belfry in this process";
  }

  // The options of TCP, which the driver sets and which mean nothing here

  @Override
  public boolean getTcpNoDelay() {
    return true;
  }

  @Override
  public void setTcpNoDelay(boolean ignored) {}

  @Override
  public boolean getKeepAlive() {
    return false;
  }

  @Override
  public void setKeepAlive(boolean ignored) {}

  @Override
  public int getSendBufferSize() {
    return BUFFER_BYTES;
  }

  @Override
  public void setSendBufferSize(int ignored) {}

  @Override
  public int getReceiveBufferSize() {
    return BUFFER_BYTES;
  }

  @Override
  public void setReceiveBufferSize(int ignored) {}
}
