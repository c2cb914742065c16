package dev.belfry.raft.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.hash.Hashing;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.DiskErrors;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** The shared secret, and the certificate that this process has made up. Thread-safe. */
public final class Credentials {
  private static final int MIN_SECRET_BYTES = 32;
  private static final int MAX_SECRET_BYTES = 4096;
  private static final String PROTOCOL = "TLSv1.3";

  private final byte[] secret;
  private final SSLContext tls;
  private final X509Certificate certificate;

  private Credentials(byte[] secret) throws GeneralSecurityException, IOException {
    this.secret = secret;
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    KeyPair keys = generator.generateKeyPair();
    certificate = SelfSigned.certificateOf(keys);
    tls = SSLContext.getInstance(PROTOCOL);
    tls.init(
        new KeyManager[] {new SelfSigned.Keys(keys.getPrivate(), certificate)},
        new TrustManager[] {new TrustedByProof()},
        null);
  }

  /** Reads the secret, without the white space around it. */
  public static Credentials read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_SECRET_BYTES + 1);
      byte[] secret = new String(bytes, ISO_8859_1).trim().getBytes(ISO_8859_1);
      if (secret.length < MIN_SECRET_BYTES || bytes.length > MAX_SECRET_BYTES) {
        throw new BelfryException(
            SqlState.INVALID_PARAMETER,
            ("the cluster's secret in %s must have %d to %d bytes. Make one with: head -c 32"
                    + " /dev/urandom | base64")
                .formatted(file, MIN_SECRET_BYTES, MAX_SECRET_BYTES));
      }
      return new Credentials(secret);
    } catch (IOException e) {
      throw DiskErrors.failed("read the cluster's secret in " + file, e);
    } catch (GeneralSecurityException e) {
      throw new BelfryException(SqlState.NOT_SUPPORTED, "this JDK lacks TLS 1.3: " + e, e);
    }
  }

  /** Shakes hands over a connected socket. */
  SSLSocket secure(Socket plain, boolean isCaller) throws IOException {
    // Without a host and port no session is resumed, so each connection shows the certificate.
    SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, null, -1, true);
    socket.setEnabledProtocols(new String[] {PROTOCOL});
    socket.setUseClientMode(isCaller);
    socket.startHandshake();
    return socket;
  }

  Certificate certificate() {
    return certificate;
  }

  /** What only a holder of the secret can say of a greeting, on a connection to this listener. */
  byte[] proof(boolean ofCaller, Certificate listener, byte[] greeting) throws IOException {
    try {
      return Hashing.hmacSha256(secret)
          .newHasher()
          .putBoolean(ofCaller)
          .putBytes(Hashing.sha256().hashBytes(listener.getEncoded()).asBytes())
          .putBytes(greeting)
          .hash()
          .asBytes();
    } catch (CertificateException e) {
      throw new IOException("its certificate is malformed", e);
    }
  }

  /** Takes any listener's certificate, since the proofs that follow are bound to it. */
  private static final class TrustedByProof implements X509TrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String algorithm) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String algorithm)
        throws CertificateException {
      throw new CertificateException("callers are not asked for a certificate");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
