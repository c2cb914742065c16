/** A job queue on Belfry. */
module com.example.jobs {
  requires dev.belfry;
}
