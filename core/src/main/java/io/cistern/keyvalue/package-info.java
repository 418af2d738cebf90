/** Key-value stores without a schema, each of which is one collection. */
package io.cistern.keyvalue;
