package dev.belfry.pgwire.network;

import dev.belfry.api.Belfry;
import dev.belfry.api.Cluster;
import dev.belfry.protocol.message.Refusal;
import dev.belfry.sql.session.SqlSession;
import dev.belfry.sql.user.Users;

/**
 * Turns a client away from a member of a cluster that cannot serve it yet. That comes before the
 * password and has its own code, since libpq tries its next host after no other refusal.
 */
final class MemberReadiness {
  private MemberReadiness() {}

  static void check(Belfry belfry, String database) {
    Cluster cluster = belfry.management().cluster().orElse(null);
    if (cluster == null) {
      return;
    }
    if (Users.of(belfry).isEmpty()) {
      throw Refusal.CANNOT_CONNECT_NOW.because(
          "this member does not have its cluster's data yet. Try another, or again later.");
    }
    if (database.equals(SqlSession.MAINTENANCE_DATABASE)
        && !belfry.databases().contains(database)
        && !cluster.isLeader()) {
      throw Refusal.CANNOT_CONNECT_NOW.because(
          "database \"" + database + "\" is made when the cluster's leader is first asked for it");
    }
  }
}
