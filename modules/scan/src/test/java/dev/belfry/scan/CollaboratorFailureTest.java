package dev.belfry.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Reservation;
import dev.belfry.api.Scan;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.spi.scan.ScanPlugin;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever fails under a scan, it lets go of its trees, its lease and its memory. */
class CollaboratorFailureTest {
  private static final Column<Long> ID = Column.int8("id");
  private static final Table TABLE =
      Table.builder("t").columns(ID).primaryKey(ID).build();
  private static final Scan SCAN = Scan.of(TABLE);

  private final Fixture fixture =
      new Fixture(TABLE.primaryIndex(), "nbtree", "partition", Settings.defaults());
  private final ScanPlugin plugin = mock();
  private final Runnable releaseLease = mock();
  private final Runnable releaseTrees = mock();
  private final Reservation memory = mock();
  private final ScanControl control = mock();
  private final Scanner scanner =
      new Scanner(Settings.defaults(), () -> new ScanLease(plugin, releaseLease));

  @BeforeEach
  void fill() {
    fixture.write(rows -> LongStream.range(0, 100).forEach(rows::insert));
    when(control.reserve(any())).thenReturn(memory);
    when(control.forcedWorkers()).thenReturn(2);
    when(control.explain(any())).thenCallRealMethod();
    when(plugin.coordinate(any())).thenThrow(new IllegalStateException("no plan"));
  }

  @AfterEach
  void allIsGivenBack() {
    try (fixture;
        scanner) {
      verify(releaseTrees).run();
      verify(memory).close();
    }
  }

  @Test
  void pluginThatCannotCoordinate() {
    when(memory.tryGrow(anyLong())).thenReturn(true);
    assertThatThrownBy(this::open).hasMessage("no plan");
    verify(releaseLease).run();
  }

  @Test
  void budgetWithoutRoomForWorkersLeavesTheScanSerial() {
    int rows = 0;
    for (Cursor cursor = open(); cursor.next(); ) {
      rows++;
    }
    assertThat(rows).isEqualTo(100);
  }

  @Test
  void budgetWithoutRoomForABatch() {
    doThrow(new BelfryException(SqlState.OUT_OF_MEMORY, "full")).when(memory).grow(anyLong());
    assertThatThrownBy(open()::next).hasMessage("full");
  }

  private Cursor open() {
    return scanner.open(fixture.target(SCAN), SCAN, control, releaseTrees);
  }
}
