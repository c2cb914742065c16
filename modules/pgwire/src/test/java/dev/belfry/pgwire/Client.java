package dev.belfry.pgwire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A client that sends exactly the messages that a test asks for, over a real socket. */
final class Client implements AutoCloseable {
  static final int VERSION_3_0 = 3 << 16;
  private static final int PATIENCE_MILLIS = 30_000;

  /** Deriving a key takes longer than the rest of a login. */
  private static final Map<String, byte[]> KEYS_BY_SALT = new ConcurrentHashMap<>();

  /** A message from the server. */
  static final class Message {
    final char type;
    final ByteBuffer body;
    private final byte[] bytes;

    Message(char type, byte[] body) {
      this.type = type;
      this.bytes = body;
      this.body = ByteBuffer.wrap(body);
    }

    /** The texts that follow the first {@code offset} bytes. */
    List<String> texts(int offset) {
      return Splitter.on('\0').splitToList(new String(bytes, offset, body.limit() - offset, UTF_8));
    }

    /** One field of an error. */
    String field(char name) {
      return texts(0).stream()
          .filter(text -> text.startsWith(String.valueOf(name)))
          .findFirst()
          .orElse(" ")
          .substring(1);
    }

    /** A row's values, as text. */
    List<String> values() {
      List<String> values = new ArrayList<>();
      ByteBuffer in = body.duplicate();
      for (int left = in.getShort(); left > 0; left--) {
        int length = in.getInt();
        values.add(length < 0 ? null : new String(bytes, in.position(), length, UTF_8));
        in.position(in.position() + Math.max(0, length));
      }
      return values;
    }

    /** The letter, with what matters most in the body. */
    @Override
    public String toString() {
      return switch (type) {
        case 'E' -> "E " + field('C');
        case 'C', 'Z' -> type + " " + texts(0).get(0);
        case 'D' -> "D " + String.join("|", values());
        case 'A' -> "A " + texts(4).get(0) + " " + texts(4).get(1);
        case 'S' -> "S " + texts(0).get(0) + "=" + texts(0).get(1);
        default -> String.valueOf(type);
      };
    }
  }

  final Socket socket;
  private final DataInputStream in;
  int processId;
  int secret;

  /** Connects, and sends nothing. */
  Client(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(PATIENCE_MILLIS);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 2048));
  }

  /** A message. Texts end with a zero; shorts, ints and bytes are as they are. 0 is no type. */
  static byte[] message(int type, Object... fields) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    for (Object field : fields) {
      if (field instanceof String text) {
        body.write((text + '\0').getBytes(UTF_8));
      } else if (field instanceof Short number) {
        body.writeShort(number);
      } else if (field instanceof Integer number) {
        body.writeInt(number);
      } else {
        body.write((byte[]) field);
      }
    }
    byte[] bytes = body.toByteArray();
    ByteArrayDataOutput framed = ByteStreams.newDataOutput();
    if (type != 0) {
      framed.write(type);
    }
    framed.writeInt(bytes.length + 4);
    framed.write(bytes);
    return framed.toByteArray();
  }

  Client send(int type, Object... fields) throws IOException {
    socket.getOutputStream().write(message(type, fields));
    return this;
  }

  Client parse(String name, String sql) throws IOException {
    return send('P', name, sql, (short) 0);
  }

  Client bind(String portal, String statement) throws IOException {
    return send('B', portal, statement, (short) 0, (short) 0, (short) 0);
  }

  Client run(String sql) throws IOException {
    return parse("", sql).bind("", "").send('E', "", 0);
  }

  List<String> sync() throws IOException {
    return send('S').untilReady();
  }

  List<String> query(String sql) throws IOException {
    return send('Q', sql).untilReady();
  }

  Client logIn(String database) throws IOException {
    send(0, VERSION_3_0, "user", "belfry", "database", database, "TimeZone", "UTC", "");
    authenticate(Served.PASSWORD);
    for (Message message = read(); message.type != 'Z'; message = read()) {
      if (message.type == 'E') {
        throw new IOException(message + " " + message.field('M'));
      } else if (message.type == 'K') {
        processId = message.body.getInt(0);
        secret = message.body.getInt(4);
      }
    }
    return this;
  }

  /** Takes the offer of SCRAM, and goes as far as sending the proof. */
  void authenticate(String password) throws IOException {
    read();
    String first = "n=,r=abcdefgh";
    send('p', "SCRAM-SHA-256", first.length() + 3, ("n,," + first).getBytes(UTF_8));
    String challenge = read().texts(4).get(0);
    Map<String, String> offer =
        Splitter.on(',').withKeyValueSeparator(Splitter.on('=').limit(2)).split(challenge);
    byte[] key = KEYS_BY_SALT
        .computeIfAbsent(offer.get("s") + password, both -> clientKey(password, offer))
        .clone();
    String last = "c=biws,r=" + offer.get("r");
    byte[] signature = Hashing.hmacSha256(Hashing.sha256().hashBytes(key).asBytes())
        .hashString(String.join(",", first, challenge, last), UTF_8)
        .asBytes();
    for (int i = 0; i < key.length; i++) {
      key[i] ^= signature[i];
    }
    send('p', (Object) (last + ",p=" + Base64.getEncoder().encodeToString(key)).getBytes(UTF_8));
  }

  private static byte[] clientKey(String password, Map<String, String> offer) {
    byte[] salt = Base64.getDecoder().decode(offer.get("s"));
    try {
      byte[] salted = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(
              new PBEKeySpec(password.toCharArray(), salt, Integer.parseInt(offer.get("i")), 256))
          .getEncoded();
      return Hashing.hmacSha256(salted).hashString("Client Key", UTF_8).asBytes();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  /** Whether more than a short reply is waiting in the socket. */
  boolean hasUnreadBytes() {
    try {
      return in.available() > 1000;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int readByte() throws IOException {
    return in.read();
  }

  Message read() throws IOException {
    return read(in.readByte());
  }

  /** The next message; null if none begins in time. */
  Message poll(int millis) throws IOException {
    int type;
    socket.setSoTimeout(millis);
    try {
      type = in.readByte();
    } catch (SocketTimeoutException e) {
      return null;
    } finally {
      socket.setSoTimeout(PATIENCE_MILLIS);
    }
    return read(type);
  }

  private Message read(int type) throws IOException {
    return new Message((char) type, in.readNBytes(in.readInt() - 4));
  }

  List<String> untilReady() throws IOException {
    List<String> messages = new ArrayList<>();
    Message message;
    do {
      message = read();
      messages.add(message.toString());
    } while (message.type != 'Z');
    return messages;
  }

  List<String> untilClosed() throws IOException {
    List<String> messages = new ArrayList<>();
    for (int type = in.read(); type >= 0; type = in.read()) {
      messages.add(read(type).toString());
    }
    return messages;
  }

  /** Drops the connection without a goodbye. */
  @Override
  public void close() throws IOException {
    socket.close();
  }
}
