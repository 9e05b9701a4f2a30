"""Cross-lingual word vectors: training, mapping, translation and transfer."""
