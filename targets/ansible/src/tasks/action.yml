    - name: "Run {{ scarpia_title }}"
      ansible.builtin.command:
        argv: [bash, -s]
        stdin: "{{ scarpia_program }}"
      delegate_to: "{{ scarpia_delegate }}"
      when: scarpia_is_due and 'inputs' in scarpia_action
      register: scarpia_result
      ignore_unreachable: true
      no_log: "{{ scarpia_is_secret }}"
    - name: Keep the result
      ansible.builtin.set_fact:
        scarpia_run: >-
          {{ undef('scarpia: ' ~ scarpia_machine ~ ' cannot be reached') if scarpia_result is unreachable
             else scarpia_run | combine({'marks': scarpia_run.marks + scarpia_action.marks | default([]),
                                         'writes': scarpia_run.writes | combine(scarpia_action.writes | default({}))}) }}
      when: scarpia_is_due
      no_log: true
