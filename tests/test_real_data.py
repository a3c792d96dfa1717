from linker import Linker, evaluate


def test_a_real_kb_builds_with_no_settings_and_auto_beats_the_thesis(shared_data, tmp_path):
    folder = shared_data / "bio-ncbi-disease"
    linker = Linker.build(tmp_path / "linker", folder / "kb.nt.gz")

    report = evaluate(linker, [folder / "dev.jsonl.gz"], methods=["auto", "doser"])

    auto, doser = (report.methods[name].measures["forced"]["accuracy"].value for name in ("auto", "doser"))
    assert 1 - auto < (1 - doser) / 2 < 0.25
