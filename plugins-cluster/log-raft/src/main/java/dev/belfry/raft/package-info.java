/**
 * The log plugin {@code raft}. Apache Ratis 3.2.0 elects the leader, ships the log, decides what is
 * committed and changes the membership. This package gives it a state machine and a transport, and
 * tells the engine when it may lead.
 *
 * <h2>What it relies on in Ratis</h2>
 *
 * <ul>
 *   <li>A follower answers an append after {@code FileChannel.force}, and the leader counts itself
 *       by its flush index ({@code SegmentedRaftLogWorker}, {@code LeaderStateImpl.updateCommit}).
 *       Ratis does not flush the folder of a new segment: ext4, XFS and Btrfs do that with the
 *       file.
 *   <li>An entry may be no longer than a request's batch, so the engine cuts what is longer.
 *   <li>A leader is <i>ready</i> once it has applied an entry of its own term, and so all before.
 *   <li>Members change by joint consensus, after a newcomer has caught up.
 *   <li>A leader that steps down tells its state machine before it votes for another.
 * </ul>
 *
 * <h2>Why it is safe</h2>
 *
 * <ul>
 *   <li><b>A leadership is one term, once.</b> Each entry names the term that it was made in, and
 *       every member passes over one that Ratis has appended in another. An append that fails ends
 *       the leadership, and this member then steps down, so nothing builds on an entry in doubt.
 *   <li><b>A confirmed leader has no successor.</b> A follower that takes a request promises not to
 *       vote for some time, and {@code VoteGuard} keeps that, across a restart too. The leader
 *       counts nine tenths of it, from before it sent the request. Any majority that elects has a
 *       member of the majority that promised. A follower stands for election itself only after as
 *       long a silence, or at a transfer, which first ends the leadership. This assumes that
 *       monotonic clocks run at nearly one rate, also while a process is paused; commits do not
 *       depend on it.
 *   <li><b>The log is cut only behind the data.</b> A snapshot is a {@code SnapshotMark}: an entry
 *       up to which the replica has flushed everything. A restart replays from there, and the
 *       replica skips what it has. A member behind the leader's mark first fetches a copy of the
 *       newest data, which is a later prefix of the same log, and only then accepts the mark.
 *   <li><b>A cluster has one origin.</b> One founder gives it a random id, and its log starts at a
 *       mark, so nobody follows it without the founder's data. It takes no write until the others
 *       are members. Any other directory joins only while empty, and never stands for election
 *       before a leader has named it as a member.
 *   <li><b>A member that has lost its disk does not vote</b> until it has what was committed when
 *       it came back, since it may have been one of the majority that a commit was counted on. Nor
 *       does it follow anybody until enough others have told it their terms, since a leader that it
 *       had helped to depose could otherwise count on it again.
 * </ul>
 *
 * <p>{@code Followers}, {@code Inbound} and {@code LogRepair} each say where Ratis's default
 * appender or log needs help. Check those first when its version changes.
 */
@NullMarked
package dev.belfry.raft;

import org.jspecify.annotations.NullMarked;
