  - name: Report what failed
    ansible.builtin.fail:
      msg: >-
        {{ scarpia_books.errors + ['The steps that had to follow were held back. Plan again with --from ' ~ scarpia_snapshot_path] }}
    when: scarpia_books.errors | length > 0
  - name: Report the result
    ansible.builtin.debug:
      msg:
        snapshot: "{{ scarpia_snapshot_path }}"
        outputs: "{{ scarpia_service_outputs }}"
    vars:
      scarpia_run: {writes: {}}
      scarpia_cells: "{{ scarpia_books.cells }}"
