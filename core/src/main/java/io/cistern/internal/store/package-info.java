/** Joins the catalog, time series and collections into one store on a storage port. */
package io.cistern.internal.store;
