package dev.belfry.storage.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import com.google.common.primitives.Longs;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.nbtree.NbtreePlugin;
import dev.belfry.storage.commit.Changes.TreeChanges;
import dev.belfry.storage.directory.DataDirectory;
import dev.belfry.storage.stage.Change;
import dev.belfry.testkit.SimulatedDisk;
import dev.belfry.testkit.support.UnboundedMemory;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Storage without an engine, under metadata and participants that fail. */
class StorageTest {
  private static final long TREE = 7;

  private final Metadata metadata = mock();
  private final Publisher.Group group = mock();
  private final Participant participant = mock();
  private SimulatedDisk disk = new SimulatedDisk(1);
  private Storage storage;

  @BeforeEach
  void open() throws IOException {
    when(metadata.treeIds()).thenReturn(Set.of(TREE));
    when(metadata.upgrade(any())).thenReturn(metadata);
    when(metadata.encode(anyLong(), any()))
        .thenAnswer(call -> Longs.toByteArray(call.getArgument(0)));
    doAnswer(call -> {
          call.<Runnable>getArgument(0).run();
          return null;
        })
        .when(group)
        .publish(any());
    start();
    put(1, null);
  }

  @AfterEach
  void close() throws IOException {
    storage.close();
  }

  @Test
  void commitThatThePublisherRefusesIsAbortedAndNotLogged() throws IOException {
    doThrow(new BelfryException(SqlState.WRONG_STATE, "no"))
        .doNothing()
        .when(group)
        .add(any());
    assertThatThrownBy(() -> put(2, null)).hasMessage("no");
    verify(participant).abort();

    put(3, null);
    crashAndRestart();
    assertThat(keys()).containsExactly(1, 3);
  }

  @Test
  void changeThatTheMetadataCannotApplyStopsWritesButNotRecovery() throws IOException {
    Metadata.Change change = mock();
    when(change.encode()).thenReturn(new byte[1]);
    when(metadata.apply(any(), any())).thenThrow(new IllegalStateException("broken"));
    assertThatThrownBy(() -> put(2, change)).hasMessageContaining("broken");
    assertThat(storage.fault()).isPresent();

    crashAndRestart();
    assertThat(keys()).containsExactly(1);
  }

  @Test
  void commitThatCannotBePublishedHasAnUnknownOutcomeAndIsThereAfterARestart() throws IOException {
    verify(participant, never()).abort();
    doThrow(new IllegalStateException("deaf")).when(group).publish(any());
    assertThatThrownBy(() -> put(2, null))
        .hasFieldOrPropertyWithValue("code", SqlState.OUTCOME_UNKNOWN);
    assertThat(keys()).containsExactly(1);

    crashAndRestart();
    assertThat(keys()).containsExactly(1, 2);
  }

  private void start() throws IOException {
    Metadata.Decoder decoder = (bytes, trees, location) ->
        new Metadata.Saved(bytes.length == 0 ? 0 : Longs.fromByteArray(bytes), Set.of(), metadata);
    storage = new Storage(
        DataDirectory.open(disk.root()),
        new NbtreePlugin(),
        Settings.defaults(),
        new UnboundedMemory(),
        decoder,
        current -> group,
        null);
  }

  private void crashAndRestart() throws IOException {
    disk = disk.image();
    storage.close();
    start();
  }

  private void put(int key, Metadata.Change change) {
    byte[] bytes = {(byte) key};
    TreeChanges tree = new TreeChanges(TREE, false, List.of(new Change(bytes, bytes)));
    Changes changes = new Changes(change, List.of(), List.of(tree));
    Storage.await(
        storage.commit(changes, Map.of(), () -> participant, new Storage.Mode(true, true, null)));
  }

  private List<Integer> keys() {
    try (Version version = storage.acquire()) {
      return List.of(1, 2, 3).stream()
          .filter(key -> version.tree(TREE).get(new byte[] {key.byteValue()}) != null)
          .toList();
    }
  }
}
