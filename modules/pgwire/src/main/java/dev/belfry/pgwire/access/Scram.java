package dev.belfry.pgwire.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import dev.belfry.api.BelfryException;
import dev.belfry.protocol.message.Fields;
import dev.belfry.protocol.message.Frame;
import dev.belfry.protocol.message.Refusal;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of one SCRAM-SHA-256 exchange (RFC 5802 and 7677). The user is the one of the
 * startup packet, whatever the exchange names. Messages are read as Latin-1, so that the signed
 * transcript has exactly the bytes that were sent.
 */
public final class Scram {
  private static final String PLAIN = "SCRAM-SHA-256";
  private static final String BOUND = PLAIN + "-PLUS";
  private static final String BINDING_FLAG = "p=tls-server-end-point";
  private static final Splitter ATTRIBUTES = Splitter.on(',');

  private final String user;
  private final Verifier verifier;
  private final byte @Nullable [] certificateHash;
  private String nonce;
  private String binding = "";
  private String transcript = "";

  /** With a {@code certificateHash}, the client may bind the exchange to the TLS connection. */
  public Scram(String user, Verifier verifier, byte @Nullable [] certificateHash, String nonce) {
    this.user = user;
    this.verifier = verifier;
    this.certificateHash = certificateHash;
    this.nonce = nonce;
  }

  /** The mechanisms on offer, as the protocol lists them. */
  public String mechanisms() {
    return (certificateHash == null ? "" : BOUND + '\0') + PLAIN + "\0\0";
  }

  public boolean hasChallenged() {
    return !transcript.isEmpty();
  }

  /** Answers the client's first message. */
  public String challenge(Frame initial) {
    Fields in = new Fields(initial);
    String mechanism = in.text();
    String first = new String(in.end(in.bytes(in.int32())), ISO_8859_1);
    List<String> parts = ATTRIBUTES.limit(3).splitToList(first);
    if (parts.size() < 3 || !parts.get(1).isEmpty()) {
      throw malformed("expected a header without an authorization identity");
    }
    byte[] header = (parts.get(0) + ",,").getBytes(ISO_8859_1);
    binding = encode(Bytes.concat(header, boundData(mechanism, parts.get(0))));

    List<String> attributes = ATTRIBUTES.splitToList(parts.get(2));
    attribute(attributes, 0, "n=");
    String clientNonce = attribute(attributes, 1, "r=");
    if (clientNonce.isEmpty() || !clientNonce.chars().allMatch(c -> c > ' ' && c <= '~')) {
      throw malformed("the nonce is not printable");
    }
    nonce = clientNonce + nonce;
    String challenge =
        "r=" + nonce + ",s=" + encode(verifier.salt()) + ",i=" + verifier.iterations();
    transcript = parts.get(2) + ',' + challenge + ',';
    return challenge;
  }

  /** Checks the client's proof, and returns the server's own. */
  public String verify(Frame response) {
    String last = new String(response.body(), ISO_8859_1);
    List<String> attributes = ATTRIBUTES.splitToList(last);
    if (!attribute(attributes, 0, "c=").equals(binding)) {
      throw Refusal.NOT_AUTHORIZED.because("SCRAM channel binding check failed");
    }
    if (!attribute(attributes, 1, "r=").equals(nonce)) {
      throw malformed("the nonce does not match");
    }
    byte[] key = decode(attribute(attributes, attributes.size() - 1, "p="));
    byte[] signed = (transcript + last.substring(0, last.lastIndexOf(','))).getBytes(ISO_8859_1);
    byte[] signature = sign(verifier.storedKey(), signed);
    if (key.length != signature.length) {
      throw malformed("the proof has the wrong length");
    }
    for (int i = 0; i < key.length; i++) {
      key[i] ^= signature[i];
    }
    if (!MessageDigest.isEqual(Hashing.sha256().hashBytes(key).asBytes(), verifier.storedKey())) {
      throw Refusal.WRONG_PASSWORD.because(
          "password authentication failed for user \"" + user + "\"");
    }
    return "v=" + encode(sign(verifier.serverKey(), signed));
  }

  private byte[] boundData(String mechanism, String flag) {
    if (certificateHash != null && mechanism.equals(BOUND) && flag.equals(BINDING_FLAG)) {
      return certificateHash;
    }
    // "y" says that no binding was on offer. If one was, somebody removed it on the way.
    if (mechanism.equals(PLAIN)
        && (flag.equals("n") || (flag.equals("y") && certificateHash == null))) {
      return new byte[0];
    }
    throw malformed("the mechanism and channel binding are not among those offered");
  }

  private static String attribute(List<String> attributes, int position, String prefix) {
    if (position >= attributes.size() || !attributes.get(position).startsWith(prefix)) {
      throw malformed("expected the attribute " + prefix);
    }
    return attributes.get(position).substring(prefix.length());
  }

  private static byte[] sign(byte[] key, byte[] message) {
    return Hashing.hmacSha256(key).hashBytes(message).asBytes();
  }

  private static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static byte[] decode(String text) {
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw malformed("the proof is not base 64");
    }
  }

  private static BelfryException malformed(String why) {
    return Refusal.PROTOCOL_VIOLATION.because("malformed SCRAM message: " + why);
  }
}
