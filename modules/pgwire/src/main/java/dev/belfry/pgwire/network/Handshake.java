package dev.belfry.pgwire.network;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.pgwire.access.Scram;
import dev.belfry.pgwire.access.Secrets;
import dev.belfry.pgwire.access.Tls;
import dev.belfry.pgwire.access.Verifier;
import dev.belfry.protocol.message.Frame;
import dev.belfry.protocol.message.Framer;
import dev.belfry.protocol.message.Opening;
import dev.belfry.protocol.message.Refusal;
import dev.belfry.protocol.message.Replies;
import dev.belfry.protocol.message.Replies.Authentication;
import dev.belfry.sql.user.Users;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a socket from its first byte to a session, and then gives way to a {@link Connection}. No
 * session exists before the password is proved, so nothing else can be answered. Confined to the
 * socket's event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the socket.
final class Handshake extends ChannelInboundHandlerAdapter {
  private final Server server;
  private final Channel channel;
  private final Framer framer;
  private final Replies out;
  private final Queue<ByteBuf> unread = new ArrayDeque<>(2);
  private final Set<Opening.Encryption> asked = new HashSet<>();
  private @Nullable Future<?> deadline;
  private @Nullable Tls tls;
  private Opening.@Nullable Startup startup;
  private @Nullable Scram scram;
  private boolean awaitingChore;
  private boolean over;

  Handshake(Server server, Channel channel) {
    this.server = server;
    this.channel = channel;
    this.framer = new Framer(server.options.maxMessageBytes());
    this.out = new Replies(server.belfry.memory().reserve("a login"));
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    if (!server.connections.admitStranger()) {
      refuse(Refusal.TOO_MANY_CONNECTIONS.because("too many connections are logging in"));
      return;
    }
    long millis = server.options.authenticationTimeout().toMillis();
    Runnable giveUp =
        () -> refuse(Refusal.CANCELLED.because("not authenticated in " + millis + " ms"));
    deadline = channel.eventLoop().schedule(giveUp, millis, MILLISECONDS);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    unread.add((ByteBuf) bytes);
    readOn();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable brokenSocket) {
    over = true;
    channel.close();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    over = true;
    discardUnread();
    out.take();
    if (deadline != null) {
      deadline.cancel(false);
      server.connections.releaseStranger();
    }
  }

  private void readOn() {
    try {
      while (!over && !awaitingChore && !unread.isEmpty()) {
        ByteBuf first = unread.element();
        ByteBuffer bytes = first.nioBuffer();
        Frame frame = framer.next(bytes);
        if (!first.skipBytes(first.readableBytes() - bytes.remaining()).isReadable()) {
          unread.remove().release();
        }
        if (frame != null) {
          handle(frame);
        }
      }
    } catch (RuntimeException e) {
      refuse(Refusal.of(e));
    }
    if (over) {
      discardUnread();
    }
  }

  private void handle(Frame frame) {
    if (frame.type() == Frame.TERMINATE) {
      hangUp();
    } else if (scram != null) {
      authenticate(scram, frame);
    } else {
      Opening opening = Opening.decode(frame);
      if (opening instanceof Opening.Encryption encryption) {
        encrypt(encryption);
      } else if (opening instanceof Opening.Cancel cancel) {
        server.connections.cancel(cancel.processId(), cancel.secret());
        hangUp();
      } else {
        start((Opening.Startup) opening);
      }
    }
  }

  private void encrypt(Opening.Encryption request) {
    if (tls != null || !asked.add(request)) {
      throw Refusal.PROTOCOL_VIOLATION.because("encryption has already been negotiated");
    }
    Tls offered = request.tls() ? server.options.tls() : null;
    if (offered != null && !unread.isEmpty()) {
      // Anybody on the way could have added these bytes, and they would pass for encrypted ones.
      throw Refusal.PROTOCOL_VIOLATION.because("received unencrypted data after the TLS request");
    }
    channel.writeAndFlush(Unpooled.buffer(1).writeByte(offered == null ? 'N' : 'S'));
    if (offered != null) {
      tls = offered;
      channel.pipeline().addFirst(offered.newHandler(channel.alloc()));
    }
  }

  private void start(Opening.Startup request) {
    if (server.options.tlsRequired() && tls == null) {
      throw Refusal.NOT_AUTHORIZED.because(
          "this server requires TLS. Connect with sslmode=require.");
    }
    if (request.minorVersion() > 0 || !request.extensions().isEmpty()) {
      out.negotiateVersion(request.extensions());
    }
    startup = request;
    framer.enter(Framer.Phase.AUTHENTICATING);
    String user = request.user();
    offLoop(
        () -> {
          MemberReadiness.check(server.belfry, request.database());
          return Users.of(server.belfry).find(user).map(Verifier::of).orElse(Verifier.decoy(user));
        },
        verifier -> {
          scram =
              new Scram(user, verifier, tls == null ? null : tls.certificateHash(), Secrets.text());
          out.authentication(Authentication.SASL, scram.mechanisms());
          channel.writeAndFlush(Unpooled.wrappedBuffer(out.take()));
        });
  }

  private void authenticate(Scram exchange, Frame frame) {
    if (!exchange.hasChallenged()) {
      out.authentication(Authentication.SASL_CONTINUE, exchange.challenge(frame));
      channel.writeAndFlush(Unpooled.wrappedBuffer(out.take()));
      return;
    }
    out.authentication(Authentication.SASL_FINAL, exchange.verify(frame));
    out.authentication(Authentication.OK, "");
    framer.enter(Framer.Phase.SERVING);
    Opening.Startup request = requireNonNull(startup);
    offLoop(() -> Connection.open(server, channel, framer, request), this::giveWayTo);
  }

  private void giveWayTo(Connection connection) {
    if (over) {
      connection.endNow();
      return;
    }
    channel.write(Unpooled.wrappedBuffer(out.take()));
    Queue<ByteBuf> early = new ArrayDeque<>(unread);
    unread.clear();
    channel.pipeline().replace(this, null, connection);
    connection.begin(early);
  }

  /**
   * Reads nothing more until the chore is done. Its outcome is used even if the client has left.
   */
  private <T> void offLoop(Supplier<T> chore, Consumer<T> then) {
    awaitingChore = true;
    channel.config().setAutoRead(false);
    if (server.chores.isShutdown()) {
      throw ConnectionTable.shutdown();
    }
    CompletableFuture.supplyAsync(chore, server.chores)
        .whenCompleteAsync(
            (outcome, failure) -> {
              awaitingChore = false;
              channel.config().setAutoRead(true);
              if (failure != null) {
                refuse(Refusal.of(requireNonNull(failure.getCause())));
              } else {
                then.accept(outcome);
                readOn();
              }
            },
            channel.eventLoop());
  }

  private void refuse(BelfryException reason) {
    if (!over) {
      out.fatal(reason);
      hangUp();
    }
  }

  private void hangUp() {
    over = true;
    GracefulClose.say(channel, out.take());
  }

  private void discardUnread() {
    while (!unread.isEmpty()) {
      unread.remove().release();
    }
  }
}
