"""A program with several separate faults. Each line that makes a bad value names its operation in a comment."""

import tensorflow as tf


def run():
    probabilities = tf.constant([1.0, 0.0])

    surprise = tf.math.log(probabilities)  # makes infinity: Log
    entropy = probabilities * surprise  # makes NaN of infinity: Mul
    tf.reduce_sum(entropy)

    @tf.function
    def spread(values):
        return -tf.abs(values)

    @tf.function
    def inverse(values):
        if tf.reduce_sum(values) > 0:
            values = tf.math.reciprocal(values)  # makes infinity: Reciprocal
        return spread(values) + 1

    spread(entropy)
    for _ in range(3):
        inverse(probabilities)

    @tf.function
    def decay(value):
        for _ in tf.range(4):
            value = tf.sqrt(value - 0.75)  # makes NaN: Sqrt
        return value * 2

    weight = tf.Variable(0.0)
    weight.assign(decay(tf.constant(1.0)))
    weight + 1

    # The last operation, whose output the test knows element by element.
    tf.cast(tf.constant([[-1e9, 1e9, 1e9], [-1.0, 0.0, 2.0]]), tf.float16)  # makes infinity: Cast
