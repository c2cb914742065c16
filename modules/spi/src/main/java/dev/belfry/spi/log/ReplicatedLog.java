package dev.belfry.spi.log;

import dev.belfry.api.Report;
import dev.belfry.api.StatusSource;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * One member's running log. Thread-safe. Its methods do the work of their namesakes in
 * {@link Cluster}, and a change of members is asked only of a log that has a {@link Leadership}.
 */
@ConsumerType
public interface ReplicatedLog extends StatusSource, AutoCloseable {
  /** This member's name. */
  String node();

  /** The leader's name, if this member knows of one. */
  Optional<String> leader();

  /** The members, as this one sees them. */
  Report members();

  /** Adds a member, and blocks until it has caught up. */
  void add(String member, String address);

  /** Removes a member. */
  void remove(String member);

  /** Ends this member's leadership in favour of another's. */
  void transfer(String member);

  /** Ends any leadership, and returns when the replica gets no more calls. */
  @Override
  void close();
}
