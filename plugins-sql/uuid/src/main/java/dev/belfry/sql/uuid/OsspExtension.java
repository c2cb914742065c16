package dev.belfry.sql.uuid;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.osgi.service.component.annotations.Component;

/** The extension uuid-ossp. */
@Component(service = SqlExtension.class)
@SqlTraits(volatility = IMMUTABLE, quick = true)
public final class OsspExtension implements SqlExtension {
  private static final long MULTICAST_BIT = 1L << 40;

  private final AtomicLong lastTick = new AtomicLong();

  @Override
  public String name() {
    return "uuid-ossp";
  }

  @Override
  public Optional<String> version() {
    return Optional.of("1.1"); // that of PostgreSQL's extension with these functions
  }

  @Override
  public boolean needsCreation() {
    return true;
  }

  @SqlFunction
  static UUID uuidNil() {
    return new UUID(0, 0);
  }

  @SqlFunction
  static UUID uuidNsDns() {
    return UUID.fromString("6ba7b810-9dad-11d1-80b4-00c04fd430c8");
  }

  @SqlFunction
  static UUID uuidNsUrl() {
    return UUID.fromString("6ba7b811-9dad-11d1-80b4-00c04fd430c8");
  }

  @SqlFunction
  static UUID uuidNsOid() {
    return UUID.fromString("6ba7b812-9dad-11d1-80b4-00c04fd430c8");
  }

  @SqlFunction
  static UUID uuidNsX500() {
    return UUID.fromString("6ba7b814-9dad-11d1-80b4-00c04fd430c8");
  }
  /** Its node is a random multicast address, so that it tells nothing of the machine. */
  @SqlFunction({"uuid_generate_v1", "uuid_generate_v1mc"})
  @SqlTraits(quick = true)
  UUID uuidGenerateV1() {
    Duration elapsed = Duration.between(UuidExtension.GREGORIAN_REFORM, Instant.now());
    long clock = elapsed.getSeconds() * 10_000_000 + elapsed.getNano() / 100;
    long tick = lastTick.updateAndGet(last -> Math.max(last + 1, clock));
    long high = (tick << 32) | ((tick >>> 16) & 0xFFFF_0000L) | (tick >>> 48);
    return stamped(high, UUID.randomUUID().getLeastSignificantBits() | MULTICAST_BIT, 1);
  }

  @SqlFunction
  static UUID uuidGenerateV3(UUID namespace, String name) {
    return hashed("MD5", namespace, name, 3);
  }

  @SqlFunction
  @SqlTraits(quick = true)
  static UUID uuidGenerateV4() {
    return UUID.randomUUID();
  }

  @SqlFunction
  static UUID uuidGenerateV5(UUID namespace, String name) {
    return hashed("SHA-1", namespace, name, 5);
  }

  private static UUID hashed(String algorithm, UUID namespace, String name, int version) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      digest.update(Types.UUID.encode(namespace));
      ByteBuffer hash = ByteBuffer.wrap(digest.digest(name.getBytes(UTF_8)));
      return stamped(hash.getLong(), hash.getLong(), version);
    } catch (NoSuchAlgorithmException e) {
      throw SqlError.NOT_SUPPORTED.because("this JVM does not have " + algorithm);
    }
  }
  /** Sets the bits of the version, and those of RFC 9562's variant. */
  private static UUID stamped(long high, long low, long version) {
    return new UUID((high & ~0xF000L) | (version << 12), (low & (-1L >>> 2)) | Long.MIN_VALUE);
  }
}
