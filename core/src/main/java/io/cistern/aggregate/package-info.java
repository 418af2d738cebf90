/** Aggregates and time windows, shared by containers, queries, datastreams and bills. */
package io.cistern.aggregate;
