package dev.belfry.pgwire.access;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The server's certificate and key. */
public final class Tls {
  private static final Pattern SIGNATURE_HASH = Pattern.compile("(?:MD5|SHA1|SHA(\\d{3}))with.*");

  private final SslContext context;
  private final byte @Nullable [] certificateHash;

  /** Reads a certificate chain and an unencrypted PKCS #8 key, both in PEM form. */
  public Tls(Path certificate, Path key) {
    try (InputStream chain = Files.newInputStream(certificate)) {
      certificateHash = hash(
          (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(chain));
      context = SslContextBuilder.forServer(certificate.toFile(), key.toFile())
          .sslProvider(SslProvider.JDK)
          .protocols("TLSv1.3", "TLSv1.2")
          .build();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "cannot use the certificate %s and the key %s for TLS: %s. Both must be PEM files, the key in unencrypted PKCS #8."
              .formatted(certificate, key, e),
          e);
    }
  }

  public SslHandler newHandler(ByteBufAllocator allocator) {
    SslHandler handler = context.newHandler(allocator);
    handler.setHandshakeTimeoutMillis(0); // The limit on authentication covers it.
    return handler;
  }

  /** What SCRAM binds to (RFC 5929); null if the certificate's signature names no hash. */
  public byte @Nullable [] certificateHash() {
    return certificateHash;
  }

  private static byte @Nullable [] hash(X509Certificate certificate)
      throws GeneralSecurityException {
    Matcher algorithm = SIGNATURE_HASH.matcher(certificate.getSigAlgName());
    if (!algorithm.matches()) {
      return null;
    }
    String bits = algorithm.group(1) == null ? "256" : algorithm.group(1);
    return MessageDigest.getInstance("SHA-" + bits).digest(certificate.getEncoded());
  }
}
