package dev.belfry.compare;

/** What one contender does in one workload, once a round. */
record Series(String workload, String contender) {
  static final String BELFRY = "belfry";
  static final String POSTGRES = "postgres";
  static final String POSTGRES_PARALLEL = "postgres-parallel";

  static Series ofBelfry(String workload) {
    return new Series(workload, BELFRY);
  }
}
