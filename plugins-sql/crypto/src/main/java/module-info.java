/** The extension pgcrypto: digests, HMAC and random bytes. */
module dev.belfry.sql.crypto {
  requires dev.belfry.sql.spi;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.crypto;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.crypto.CryptoExtension;
}
