package dev.belfry.shell.command;

import dev.belfry.api.Cluster;
import dev.belfry.shell.text.ShellFailure;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The {@code cluster:} commands. */
final class ClusterCommands {
  private ClusterCommands() {}

  @Command(description = "List the cluster's members, who leads, and how far each lags.")
  static final class Status extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.show(clusterOf(call).members());
    }
  }

  @Command(
      description = {
        "Add a member, and wait until it has the data. Run it on the leader.",
        "Start the new member first, on an empty directory."
      })
  static final class Add extends ShellCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "Its belfry.node.")
    String member = "";

    @Parameters(index = "1", paramLabel = "HOST:PORT", description = "Where the others reach it.")
    String address = "";

    @Override
    public void run(Call call) throws IOException {
      clusterOf(call).add(member, address);
      call.say("Added member %s.".formatted(member));
    }
  }

  @Command(description = "Remove a member, running or not. Run it on the leader.")
  static final class Remove extends ShellCommand {
    @Parameters(paramLabel = "MEMBER", description = "A name from cluster:status.")
    String member = "";

    @Override
    public void run(Call call) throws IOException {
      clusterOf(call).remove(member);
      call.say("Removed member %s.".formatted(member));
    }
  }

  @Command(
      description = {
        "Make another member the leader. Run it on the leader.",
        "That ends the transactions and connections of this one."
      })
  static final class Transfer extends ShellCommand {
    @Parameters(paramLabel = "MEMBER", description = "A name from cluster:status.")
    String member = "";

    @Override
    public void run(Call call) throws IOException {
      clusterOf(call).transfer(member);
      call.say("Member %s is the leader.".formatted(member));
    }
  }

  private static Cluster clusterOf(Call call) {
    return call.management()
        .cluster()
        .orElseThrow(
            () -> new ShellFailure(
                "this engine runs alone. Start it with belfry.cluster to make it a member of a cluster."));
  }
}
