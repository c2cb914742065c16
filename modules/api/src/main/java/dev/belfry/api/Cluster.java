package dev.belfry.api;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The cluster that this engine is a member of; see {@link Management#cluster}. Thread-safe. Only
 * the leader changes it: elsewhere a change fails with {@link SqlState#READ_ONLY_TRANSACTION}.
 */
@ProviderType
public interface Cluster {
  /** This member's name. */
  String node();

  /** Whether this member takes writes just now. */
  boolean isLeader();

  /** The leader's name, if this member knows of one. */
  Optional<String> leader();

  /**
   * Rows of {@code member}, {@code address}, {@code role}, {@code lag} in entries of the log, and a
   * {@code note} on what is wrong between it and this member.
   */
  Report members();

  /**
   * Adds a member that is running on an empty directory and listens at {@code HOST:PORT}. Blocks
   * until it has the data.
   */
  void add(String member, String address);

  /** Removes a member other than the leader, whether or not it is running. */
  void remove(String member);

  /** Makes another member the leader, and blocks until it has been elected. */
  void transfer(String member);

  /**
   * A number that rises once another member's commit has changed a definition or a user here, so
   * that whoever caches those knows when to read them again. It is cheap.
   */
  long receivedDefinitions();
}
