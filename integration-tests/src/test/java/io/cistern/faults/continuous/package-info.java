/** Work that goes on against a model, on a cluster in which one fault follows another. */
package io.cistern.faults.continuous;
