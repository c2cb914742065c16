package dev.belfry.raft;

import dev.belfry.raft.MemberFile.Standing;
import dev.belfry.raft.link.Network;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;

/**
 * Carries Ratis's requests over a {@link Network}, at its plug point for that. Its own gRPC
 * transport cannot authenticate by a shared secret, and ends the JVM if its port is taken.
 */
final class Transport implements ServerFactory, RaftServerRpc {
  private static final String PARAMETER = Transport.class.getName();

  /** Ratis makes one of these by its name. */
  static final class Type implements RpcType {
    @Override
    public String name() {
      return Type.class.getName();
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
      return parameters.getNonNull(PARAMETER, Transport.class);
    }
  }

  private final Network network;
  private final Followers followers;
  private final MemberFile file;
  private final Runnable onRemoved;

  Transport(Network network, Followers followers, MemberFile file, Runnable onRemoved) {
    this.network = network;
    this.followers = followers;
    this.file = file;
    this.onRemoved = onRemoved;
  }

  Parameters asParameters() {
    Parameters parameters = new Parameters();
    parameters.put(PARAMETER, this, Transport.class);
    return parameters;
  }

  @Override
  public RpcType getRpcType() {
    return new Type();
  }

  @Override
  public RaftServerRpc newRaftServerRpc(RaftServer server) {
    return this;
  }

  @Override
  public LogAppender newLogAppender(
      RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
    return followers.register(LogAppender.newLogAppenderDefault(server, leader, follower));
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    return followers.append(request);
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    return followers.install(request);
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    if (file.standing() == Standing.REFILLING) {
      throw new IOException("this member stands for no election until it has caught up");
    }
    RequestVoteReplyProto reply = RequestVoteReplyProto.parseFrom(network.call(
        calleeOf(request.getServerRequest()), Request.REQUEST_VOTE, request.toByteArray()));
    if (!reply.getShouldShutdown()) {
      return reply;
    }
    onRemoved.run(); // It goes on running, so that it can be added again.
    return reply.toBuilder().setShouldShutdown(false).build();
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return StartLeaderElectionReplyProto.parseFrom(network.call(
        calleeOf(request.getServerRequest()), Request.START_ELECTION, request.toByteArray()));
  }

  @Override
  public void addRaftPeers(Collection<RaftPeer> peers) {
    peers.forEach(peer -> network.learn(peer.getId().toString(), peer.getAddress()));
  }

  @Override
  public InetSocketAddress getInetSocketAddress() {
    return network.localAddress();
  }

  // The network outlives a run of Ratis, and replaces a failed link by itself.

  @Override
  public void start() {}

  @Override
  public void handleException(RaftPeerId member, Exception failure, boolean reconnect) {}

  @Override
  public void close() {}

  static String calleeOf(RaftRpcRequestProto request) {
    return request.getReplyId().toStringUtf8();
  }
}
