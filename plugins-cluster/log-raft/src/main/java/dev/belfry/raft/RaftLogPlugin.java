package dev.belfry.raft;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.log.LogPlugin;
import dev.belfry.spi.log.Replica;
import dev.belfry.spi.log.ReplicatedLog;
import java.nio.file.Path;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The log plugin {@code raft}. */
@Component
@ProvidesPlugin(slot = "log", name = "raft")
public final class RaftLogPlugin implements LogPlugin {
  /** For Declarative Services and {@link java.util.ServiceLoader}. */
  public RaftLogPlugin() {}

  @Override
  public String name() {
    return "raft";
  }

  @Override
  public List<Setting<?>> settings() {
    return ClusterSettings.ALL;
  }

  @Override
  public ReplicatedLog open(Path folder, Settings settings, Replica replica) {

    return Member.start(folder, ClusterSettings.of(settings), replica);
  }
}
