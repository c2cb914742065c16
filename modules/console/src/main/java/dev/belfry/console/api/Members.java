package dev.belfry.console.api;

import dev.belfry.api.Cluster;
import dev.belfry.api.Management;
import dev.belfry.console.http.Refusal;
import java.util.Map;

/** Shows and changes the cluster. */
final class Members {
  private Members() {}

  static Object list(Call call) {
    Management management = call.management();
    return management
        .cluster()
        .<Object>map(cluster -> Map.of(
            "node", cluster.node(),
            "is_leader", cluster.isLeader(),
            "leader", cluster.leader().orElse(""),
            "members", cluster.members(),
            "health", management.health()))
        .orElse(Map.of());
  }

  static Object add(Call call) {
    clusterOf(call).add(call.text("member").strip(), call.text("address").strip());
    return Map.of();
  }

  static Object remove(Call call) {
    clusterOf(call).remove(call.text("member"));
    return Map.of();
  }

  static Object transfer(Call call) {
    clusterOf(call).transfer(call.text("member"));
    return Map.of();
  }

  private static Cluster clusterOf(Call call) {
    return call.management()
        .cluster()
        .orElseThrow(() -> new Refusal(400, "This engine runs alone."));
  }
}
