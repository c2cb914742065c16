package dev.belfry.pgwire.network;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;

/** Closes a socket after its last words, which a client that does not read cannot hold up. */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails, the socket ends up closed.
final class GracefulClose {
  private static final int PATIENCE_SECONDS = 2;

  private GracefulClose() {}

  static void say(Channel channel, ByteBuffer words) {
    channel.writeAndFlush(Unpooled.wrappedBuffer(words)).addListener(ChannelFutureListener.CLOSE);
    closeSoon(channel);
  }

  /**
   * For a client that may be in the middle of sending. Closing on unread bytes would reset the
   * connection, and the client would see that instead of the words.
   */
  static void sayAndLinger(Channel channel, ByteBuffer words) {
    channel.writeAndFlush(Unpooled.wrappedBuffer(words));
    channel.config().setAutoRead(true);
    closeSoon(channel);
  }

  private static void closeSoon(Channel channel) {
    if (channel.isOpen()) {
      Future<?> timer =
          channel.eventLoop().schedule(() -> channel.close(), PATIENCE_SECONDS, SECONDS);
      channel.closeFuture().addListener(closed -> timer.cancel(false));
    }
  }
}
